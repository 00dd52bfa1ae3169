"""`play` changes no game that it did not start, and its tags say who made the moves."""

from pathlib import Path

import pytest

from harness.terminal import Terminal
from starnotation import check, read_games
from starnotation.cli.inputs import open_stored_game
from starnotation.editing.editor import enter
from starnotation.formats.reading import ReadOptions
from starnotation.matches.against_computer import Players, Sitting, game_to_continue
from support import OPENING, verdict, written

QUIT = "\x11"
MOVES = "1. l4-m5 {Mine.} l14-m13 2. n2-n6\n"
ADJOURNED = f'[Event "Club night"]\n[Blue "Door seat"]\n[Coral "Window seat"]\n\n{MOVES}*\n'
LEVEL_1 = "starnote level 1"


def games(name="game.txt"):
    return [*map(check, read_games(name))]


def sit(number=1, seat=None, level=1, program=None, **tags):
    stored = open_stored_game("game.txt", number, ReadOptions(tags=tags))
    players = Players.of(stored.verdict, seat, level, program)
    return Sitting(game_to_continue(stored, players), players)


def answer(sitting):
    while position := sitting.awaited_position():
        sitting.reply(position.legal_moves()[0])


def move(sitting):
    answer(sitting)
    sitting.editor.play(sitting.editor.cursor.position.legal_moves()[0])
    answer(sitting)


def test_a_solitaire_with_no_player_goes_on_in_a_copy_and_then_in_place():
    task = '[Seats "Blue"]\n[Puzzle "shortest finish"]\n\n*\n'
    path = written("game.txt", task)
    move(sit())
    move(sit(2))
    assert path.read_text().startswith(task)
    assert [len(game.moves) for game in games()] == [0, 2]


def test_an_adjourned_game_goes_on_in_a_copy_from_the_first_move():
    path = written("game.txt", ADJOURNED)
    with Terminal("play", path, "--level", 1) as terminal:
        terminal.wait_for("move 4/4", "game 2/2", "Play goes on in a")
        terminal.send("back\r", "no move to take back")
        terminal.send(QUIT)
        assert terminal.status() == 0
    assert (path.read_text(), [*Path().iterdir()]) == (ADJOURNED, [Path("game.txt")])
    with Terminal("play", path, "--level", 1) as terminal:
        terminal.wait_for("move 4/4")
        terminal.send("j4-i5\r", "move 6/6")
        terminal.send("p\r", "game 1/2", "other players")
        terminal.send("j14-i13\r", "starnote edit can change it")
    with Terminal("play", path) as terminal:
        terminal.wait_for("move 6/6", "game 2/2")
        terminal.send("p4-q5\r", "move 8/8")
    original, copy = games()
    assert path.read_text().startswith(ADJOURNED)
    assert (copy.problems, copy.positions()[:4]) == ([], original.positions())
    assert copy.game.tags == {
        "Result": "*",
        "Date": copy.game.tags["Date"],
        "CopiedFrom": "game 1, Door seat v Window seat",
        "CopiedMoves": "3",
        "Coral": LEVEL_1,
        "HumanSeat": "Blue",
    }


@pytest.mark.parametrize(
    ("tags", "options"),
    [
        ("", {}),
        ('[Blue "Door seat"]', {"seat": "Coral"}),
        (f'[Blue "starnote level 2"] [Coral "{LEVEL_1}"]', {}),
        (f'[Blue "an engine"] [Coral "{LEVEL_1}"]', {}),
        (f'[Coral "{LEVEL_1}"] [HumanSeat "Blue"]', {"level": 2}),
        (f'[Coral "{LEVEL_1}"] [HumanSeat "Blue"]', {"seat": "Coral"}),
        (f'[Coral "{LEVEL_1}"] [HumanSeat "Blue"]', {"program": "other"}),
        ('[Coral "other"] [HumanSeat "Blue"]', {}),
        ('[Jumps "long"] [MoveLimit "40"]', {}),
    ],
)
def test_a_game_of_other_players_never_changes(tags, options):
    path = written("game.txt", f"{tags}\n{MOVES}")
    before = path.read_text()
    sitting = sit(**options)
    answer(sitting)
    assert path.read_text() == before
    move(sitting)
    original, copy = games()
    assert path.read_text().startswith(before)
    assert (len(original.moves), copy.positions()[:4]) == (3, original.positions())
    computer = options.get("program") or f"starnote level {options.get('level', 1)}"
    names = {seat: copy.game.tags.get(seat) for seat in ("Blue", "Coral")}
    assert names == {"Blue": computer, "Coral": computer} | {options.get("seat", "Blue"): None}


def test_a_copy_keeps_the_start_and_names_every_seat_of_the_computer():
    start = verdict('[Seats "Blue Yellow Purple"] k3-m5').final
    written("game.txt", f'[Seats "Blue Yellow Purple"] [Setup "{start.setup}"] *')
    move(sit())
    copy = games()[1]
    assert (copy.start, copy.game.tags["Yellow"], copy.game.tags["Purple"]) == (
        start,
        *[LEVEL_1] * 2,
    )


@pytest.mark.parametrize("tags", [{}, {"Blue": "Door seat"}])
def test_its_own_game_is_resumed(tags):
    move(sit(None, **tags))
    move(sit(level=None))
    (game,) = games()
    assert (len(game.moves), game.game.tags.get("Blue")) == (4, tags.get("Blue"))


def test_a_game_saved_by_an_earlier_release_is_resumed():
    written("game.txt", f'[Result "*"]\n[Date "2026.03.01"]\n[Blue "{LEVEL_1}"]\n\n{MOVES}*\n')
    move(sit(level=None))
    assert [len(game.moves) for game in games()] == [5]


def test_the_computers_seat_never_has_a_persons_name():
    sitting = sit(None, Coral="Window seat")
    assert "The computer plays Coral" in sitting.introduction()
    move(sitting)
    assert games()[0].game.tags["Coral"] == LEVEL_1
    sitting.editor.tag("Coral", "Window seat")
    move(sitting)
    assert (len(games()[0].moves), sitting.awaited_position()) == (3, None)


@pytest.mark.parametrize(
    ("made", "lines"),
    [
        (2, ["delete"]),
        (3, ["replace j4-i5"]),
        (4, ["replace p14-q13"]),
        (3, ["p14-q13", "promote"]),
    ],
)
def test_no_edit_gives_a_move_to_another_player(made, lines):
    written("game.txt", ADJOURNED)
    move(sitting := sit())
    before = games()[1].positions()
    sitting.editor.cursor = sitting.editor.cursor.at(made)
    for line in lines[:-1]:
        enter(sitting.editor, line)
    with pytest.raises(ValueError, match=r"other players'|the computer has that seat"):
        enter(sitting.editor, lines[-1])
    assert games()[1].positions() == before


def test_no_file_is_made_before_the_first_move():
    sitting = sit(None, seat="Coral")
    answer(sitting)
    sitting.editor.comment("Thinking.")
    assert not Path("game.txt").exists()
    move(sitting)
    sitting.take_back()
    assert [played.comments for played in games()[0].moves] == [["Thinking."]]


def test_playing_on_from_the_viewer_writes_nothing_before_a_move():
    with Terminal("view", written("game.txt", OPENING), "--move", 2) as terminal:
        terminal.wait_for("move 2/4")
        terminal.send("P", "You are Blue")
        terminal.send(QUIT)
        assert terminal.status() == 0
    assert [*Path().iterdir()] == [Path("game.txt")]


@pytest.mark.parametrize("slip", ["k3-m5 o15-m13 2. m1-k k15-i13", "k3-m5 o15-m13 2. oops m1-i5"])
def test_the_editor_points_to_repair(slip):
    with Terminal("edit", written("game.txt", f"1. {slip}\n"), size=(200, 24)) as terminal:
        assert terminal.status() == 1
        assert "starnote repair game.txt" in terminal.text


def test_another_engine_of_the_same_name_plays_in_a_copy(monkeypatch, folder):
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    for command in ("python one.py", "python one.py", "python two.py"):
        move(sit(program=command))
    assert [len(game.moves) for game in games()] == [4, 6]
    assert "one.py" not in Path("game.txt").read_text()
