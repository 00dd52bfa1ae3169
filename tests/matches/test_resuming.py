"""A match's file is cut off, edited and replaced, and the match loses nothing."""

import os
import time
from pathlib import Path

import pytest

import starnotation as star
from starnotation.files.write import StoredGame
from starnotation.formats.reading import ReadOptions
from support import OPENING, ROOT, run, verdict, written

PATH = Path("games.txt")


def first_move(position):
    return position.legal_moves()[0]


def gives_up(position):
    if position.played > 6:
        raise RuntimeError('½ of a "[Tag]"\n1-0 {}')
    return first_move(position)


def gives_data(position):
    return first_move(position), {"plan": "{é} \\", "seen": ""}


def play(opponent=first_move, games=2, **options):
    players = {"Zoë": first_move, "Ōta": opponent}
    return star.match(players, PATH, games=games, tags={"MoveLimit": "9"}, **options)


def results():
    verdicts = map(star.check, star.read_games(PATH))
    return [
        (one.game.tags.get("Round"), one.game.tags.get("Blue"), one.outcome) for one in verdicts
    ]


@pytest.mark.filterwarnings("ignore:Ōta forfeit")
@pytest.mark.parametrize(
    ("opponent", "clock"), [(first_move, None), (gives_up, None), (gives_data, "900+1")]
)
def test_a_match_resumes_wherever_a_kill_cut_the_file(opponent, clock, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    play(opponent, clock=clock)
    whole, expected = PATH.read_bytes(), results()
    second = whole.rindex(b"[Source")
    for size in [*range(0, second, 7), *range(second - 9, len(whole))]:
        written(PATH, whole[:size])
        assert play(opponent, clock=clock).played == 2
        assert results() == expected, whole[:size]
        assert not any(star.check(game).problems for game in star.read_games(PATH)), whole[:size]
    assert os.listdir() == ["games.txt"]


def test_a_loss_on_time_resumes_wherever_a_kill_cut_its_end():
    def late(position):
        time.sleep(0.02)
        return first_move(position)

    play(late, games=1, clock={"Ōta": "0.001"})
    whole, expected = PATH.read_bytes(), results()
    assert expected[0][2].ending == "time"
    for size in range(whole.rindex(b"\n4."), len(whole), 5):
        written(PATH, whole[:size])
        assert play(late, games=1, clock={"Ōta": "0.001"}).time_losses == {"Ōta": 1}
        assert results() == expected, whole[:size]


def test_a_match_of_release_1_1_resumes():
    stored = (ROOT / "tests" / "stored" / "match-1.1.txt").read_bytes()
    written(PATH, stored)
    options = {"nodes": 20, "sprt": (0, 20), "tags": {"MoveLimit": "10"}}
    state = star.match(["level:1", "level:2"], PATH, games=6, **options)
    assert (state.resumed, state.played, state.pentanomial) == (3, 6, [0, 0, 3, 0, 0])
    assert PATH.read_bytes().startswith(stored)


def test_a_torn_game_is_told_of():
    play()
    written(PATH, PATH.read_bytes()[:-30])
    assert play().notes == ["the end of games.txt was cut off, and the broken part is removed"]


@pytest.mark.parametrize(
    "ending", ["{Mine.}\n½-½\n", "draw", "1/2-1/2 {A\nnote.}\n", "\n", "# Mine."]
)
def test_a_valid_last_game_is_kept_however_it_ends(ending):
    play()
    written(PATH, text := PATH.read_bytes().removesuffix(b"1/2-1/2\n") + ending.encode())
    assert play(games=3).resumed == 2
    assert PATH.read_bytes().startswith(text)
    assert [outcome.ending for _, _, outcome in results()] == ["move-limit"] * 3


@pytest.mark.parametrize("ending", ["{Mine.}\n", "{Mine", "# Mine.\n", "\nMine\n", "*\n", "1-0"])
def test_a_broken_last_game_that_a_person_wrote_in_is_left(ending):
    play()
    old = PATH.read_bytes()
    written(PATH, text := old[: old.rindex(b"\n4.") + 1] + ending.encode())
    with pytest.raises(ValueError, match="game 2 is invalid or unfinished"):
        play()
    assert PATH.read_bytes() == text


def after_game(number, action):
    """An `on_game` that acts once."""
    pending = [action]
    return lambda state, _: state.played == number and pending and pending.pop()()


def test_a_comment_added_during_a_match_costs_no_game():
    def comment():
        stored = StoredGame(str(PATH), 1, ReadOptions())
        stored.save(star.to_text(stored.verdict).replace("\n1. ", "\n{Mine.}\n1. "))

    state = play(games=6, on_game=after_game(1, comment))
    assert (state.played, state.statistics.games, len(results())) == (6, 6, 6)
    assert next(star.read_games(PATH)).comments == ["Mine."]
    assert state.notes == ["games.txt was changed during the match, and was read again"]


@pytest.mark.parametrize("saved_after", [3, 4])
def test_games_that_a_text_editor_saves_over_are_played_again(saved_after):
    play(games=1)
    opened = PATH.read_bytes().replace(b"\n", b"\r\n")
    save = after_game(saved_after, lambda: os.replace(written("new", opened), PATH))
    state = play(games=4, on_game=save)
    assert (state.played, state.statistics.games, len({*results()}), len(results())) == (4,) * 4
    assert "will be played again" in state.notes[0]


def test_a_file_that_is_deleted_is_begun_again():
    assert play(games=3, on_game=after_game(2, PATH.unlink)).played == len(results()) == 3


def test_a_game_that_someone_else_adds_is_kept_and_not_counted():
    add = after_game(1, lambda: star.write_games(PATH, verdict(OPENING), append=True))
    assert play(on_game=add).statistics.games == 2
    assert [number for number, _, _ in results()] == ["1", None, "1"]


def test_the_command_tells_of_a_torn_game():
    command = ["match", "level:1", "level:1", "--games", 2, "--tag", "MoveLimit=9", "-o", PATH]
    run(*command)
    written(PATH, PATH.read_bytes()[:-30])
    assert run(*command).stderr.count("was cut off") == 1
