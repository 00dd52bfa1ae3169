"""Making puzzles from games, and judging attempts at them."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest

from harness.paths import ROOT
from harness.players import won_game
from starnotation import Position, Rules, analyse, check, new_game, puzzles, review, to_text
from starnotation.archive import puzzles as making
from starnotation.engine.hints import finish_from
from starnotation.engine.limits import Limit
from starnotation.reviewing import puzzles as judging
from starnotation.reviewing.puzzles import puzzle_of
from starnotation.rules.distance import gain
from starnotation.rules.legality import legal_move
from support import run, sample, verdict, verdicts, written

# Blue needs l12-j14 and k13-l14, in either order, or the same holes filled the other way round.
ENDING = (
    '[Setup "Blue: l12 k13 n14 p14 k15 m15 o15 l16 n16 m17; '
    'Coral: m1 l2 n2 k3 m3 o3 j4 l4 m7 m9; next: Blue; played: 84"]\n'
)


def stored_puzzles():
    text = (ROOT / "tests/stored/puzzles-1.2.txt").read_text()
    return [puzzle_of(one) for one in verdicts(text)]


def coached(task, moves, setup=ENDING):
    return puzzle_of(verdict(f'[Puzzle "{task}"]\n{setup}\n{moves}'))


def attempt(puzzle, *moves):
    step = puzzle.first
    for move in moves:
        step = step and puzzle.attempt(step, legal_move(step.position, move))
    return step


def ending(seed, rules=None, moves=14):
    """The last moves of a game, which take much less time to search than all of it."""
    last = verdict(won_game(seed, rules)).moves[-moves:]
    tags = {"Blue": "North", "Coral": "South"} if rules is None else {}
    return new_game([played.move for played in last], start=last[0].before, tags=tags)


@cache
def winning_moves(position, length):
    """Brute force over the rules alone: the moves that start a win while the others stand still."""
    target = position.rules.targets[position.place]
    if sum(not position.cells[hole] for hole in target) > length:
        return set()  # A move fills at most one hole.
    found = set()
    for move in position.legal_moves():
        after = position.after(move)
        if outcome := after.outcome:
            found |= {move} if outcome.winner == position.seat else set()
        elif length > 1 and winning_moves(replace(after, played=position.played), length - 1):
            found.add(move)
    return found


def short_finishes():
    three_seats = Rules(seats=("Blue", "Yellow", "Purple"))
    games = [ending(2), ending(3), ending(4, Rules(jumps="long")), ending(1, three_seats, 18)]
    made = [*stored_puzzles(), *(puzzle_of(check(game)) for game in puzzles(games))]
    return [puzzle for puzzle in made if puzzle.is_finish and puzzle.length <= 4]


def test_brute_force_confirms_each_finish_and_its_accepted_moves():
    finishes = short_finishes()
    assert {puzzle.length for puzzle in finishes} == {2, 3, 4}
    for puzzle in finishes:
        assert puzzle.task == f"finish in {puzzle.length}"
        assert puzzle.verdict.game.tags["Passes"] == "free"
        assert not winning_moves(puzzle.start, puzzle.length - 1)
        (in_the_game,) = puzzle.verdict.moves[0].variations[0].moves
        assert in_the_game.move not in winning_moves(puzzle.start, puzzle.length)
        for step, accepted, unjudged in zip(*puzzle.listing, strict=True):
            assert not unjudged
            assert puzzle.record(step.moves).final.cells == step.position.cells
            left = puzzle.length - len(step.moves) // len(puzzle.start.rules.seats)
            assert set(accepted) == (
                set() if step.is_solved else winning_moves(step.position, left)
            )


def test_a_best_move_puzzle_has_one_answer_and_each_comment_speaks_of_its_move():
    played = verdict(won_game(5)).moves[25]
    (made,) = puzzles(new_game([played.move], start=played.before))
    puzzle = puzzle_of(check(made))
    first = puzzle.verdict.moves[0]
    (wrong,) = first.variations[0].moves
    assert puzzle.question == "Coral to play: find the best move."
    assert puzzle.listing.accepted == [{first.move: 1}, {}]
    assert analyse(puzzle.start, nodes=100_000)[0].move == first.move
    assert first.comments[0].startswith("This is the best move. The game's mistake was ")
    assert "this move" not in first.comments[0].lower()
    assert str(wrong.move) in wrong.comments[0]
    assert str(first.move) not in wrong.comments[0]


@pytest.mark.parametrize(
    ("behind", "second_wins", "is_made"), [(1.3, 0.9, False), (1.3, 0.8, True), (2.5, 0.98, True)]
)
def test_a_second_move_that_wins_as_often_must_be_far_behind(
    monkeypatch, behind, second_wins, is_made
):
    played = verdict(won_game(5)).moves[25]
    best, second = analyse(played.before, nodes=40_000, top=2)
    hints = [replace(best, score=8, win=0.98), replace(second, score=8 - behind, win=second_wins)]
    monkeypatch.setattr(making, "hints_for", lambda *_, top: hints)
    assert len([*puzzles(new_game([played.move], start=played.before))]) == is_made


def test_a_set_goes_from_easy_to_hard_with_three_rounds_between_a_games_puzzles():
    made = [*puzzles([ending(seed, moves=20) for seed in (2, 5)])]
    lengths = [puzzle_of(check(one)).length for one in made if "finish" in one.tags["Theme"]]
    assert lengths == sorted(lengths)
    assert len({*lengths}) > 1
    rounds = sorted(check(one).start.round for one in puzzles(ending(5, moves=20)))
    assert len(rounds) > 1
    assert all(later - earlier >= 3 for earlier, later in pairwise(rounds))


def test_puzzles_are_chosen_by_theme():
    slow = verdict(SLOW_FINISH).game
    missed = verdict(f"{ENDING.replace('l12', 'j14')}43. k13-l12 *").game
    stopped = new_game(["l10-n12"], start=alone("l10 m11 m13").start)
    games = [slow, missed, stopped]
    win, finish, chain = puzzles(games)
    assert [*puzzles(games, theme="finish")] == [finish, chain]
    assert [*puzzles(games, theme=["chain", "win-missed"])] == [win, chain]
    assert [*puzzles(games, theme="ladder-given")] == []
    path = written("games.txt", "\n".join(map(to_text, games)))
    (chosen,) = verdicts(run("puzzles", path, "--theme", "chain-stopped").stdout)
    assert chosen.start == check(stopped).start
    refused = run("puzzles", path, "--theme", "forks")
    assert refused.exit_code == 2
    assert "straggler" in refused.stderr


def test_a_review_that_the_game_has_is_not_made_again(monkeypatch):
    played = verdict(won_game(5)).moves[25:28]
    game = new_game([one.move for one in played], start=played[0].before)
    whole, part = review(game), review(game, moves=(1, 2))
    reviewed, review_game = [], making.review_game

    def watched(verdict, limit, moves, **options):
        reviewed.append(moves)
        return review_game(verdict, limit, moves, **options)

    monkeypatch.setattr(making, "review_game", watched)
    assert [one.tags["Puzzle"] for one in puzzles(whole)] == ["best move"]
    assert [one.tags["Puzzle"] for one in puzzles(part)] == ["best move"]
    assert reviewed == [(3, 3)]


def test_progress_only_goes_forward():
    told = []
    making.PuzzleSet((), (), None).add(check(ending(5)), progress=told.append)
    assert told == sorted(told)
    assert 0 < told[0] < told[-1] <= 1


def test_the_command_chooses_by_player_and_stops_at_the_limit(folder):
    written("club.txt", to_text(ending(5)) + "\n1. k3-m7 *\n")
    everything = run("puzzles", "club.txt")
    made = verdicts(everything.stdout)
    assert everything.exit_code == 1
    assert "game 2" in everything.stderr
    assert len(made) > 1
    assert run("puzzles", "club.txt", "--jobs", 1).stdout == everything.stdout
    assert all(one.problems == [] for one in made)
    assert made[0].game.tags["Source"].startswith("North v South, round ")
    assert made[0].game.tags["Source"].endswith("(club.txt game 1)")
    chosen = run("puzzles", "club.txt", "--player", "north", "--limit", 1)
    assert [one.start.seat for one in verdicts(chosen.stdout)] == ["Blue"]
    assert "no valid game has a player named West" in run("puzzles", ".", "--player", "West").stderr


def test_a_position_is_set_only_once():
    assert len([*puzzles([ending(5), ending(5)])]) == len([*puzzles(ending(5))]) > 0


@pytest.mark.parametrize("limit", [0, -1, "2", True])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(ValueError, match="limit is a whole number"):
        puzzles([], limit=limit)


def test_no_finish_is_set_that_the_move_limit_cuts_short():
    finish = next(puzzle for puzzle in stored_puzzles() if puzzle.task == "finish in 4")
    rules = Rules(move_limit=finish.start.played + 2)
    error = finish.verdict.moves[0].variations[0].moves[0].move
    assert [*puzzles(new_game([error], start=replace(finish.start, rules=rules)))] == []
    assert len([*puzzles(new_game([error], start=replace(finish.start, rules=Rules())))]) == 1


@pytest.mark.parametrize("task", ["finish in 2", "Finish in 2 moves", "Shortest finish."])
def test_any_equally_short_finish_is_accepted_against_recorded_replies(task):
    puzzle = coached(task, "43. l12-j14 m9-l8 44. k13-l14 1-0")
    assert puzzle.question == "Blue to play and finish in 2 moves."
    assert attempt(puzzle, "l12-j14", "k13-l14").is_solved
    other = attempt(puzzle, "k13-l14")
    assert other is None  # The piece on l12 needs k13 to hop over.
    step = attempt(puzzle, "l12-j14")
    assert [*map(str, step.moves)] == ["l12-j14", "m9-l8"]
    assert not step.is_solved
    assert attempt(puzzle, "l12-j14", "k13-m13") is None


def test_the_moves_of_a_finish_may_come_in_another_order():
    setup = ENDING.replace("l12", "i13")
    puzzle = coached("finish in 2", "43. i13-j14 m9-l8 44. k13-l14 1-0", setup)
    solved = attempt(puzzle, "k13-l14", "i13-j14")
    assert solved.is_solved
    assert puzzle.record(solved.moves).final.outcome.winner == "Blue"


def test_a_finish_may_use_a_hole_that_a_reply_empties():
    setup = ENDING.replace("l12", "i13").replace("m9", "j14") + '[AntiBlocking "off"]\n'
    puzzle = coached("finish in 2", "43. k13-l14 j14-k13 44. i13-j14 1-0", setup)
    assert attempt(puzzle, "k13-l14", "i13-j14").is_solved
    assert attempt(puzzle, "k13-m13") is None


def test_a_finish_with_a_move_to_spare_keeps_it_until_it_is_used():
    setup = ENDING.replace("l12", "i13") + '[Passes "free"]\n'
    puzzle = coached("finish in 3", "43. k13-m13 pass 44. m13-l14 pass 45. i13-j14 1-0", setup)
    assert attempt(puzzle, "i13-j14").moves_left == 2
    assert attempt(puzzle, "i13-j14", "k13-m13", "m13-l14").is_solved
    assert attempt(puzzle, "i13-j14", "k13-l14").is_solved


def test_a_win_that_was_missed_in_a_race_is_a_best_move_puzzle():
    game = verdict(f"{ENDING.replace('l12', 'j14')}43. k13-l12 *")
    (made,) = puzzles(game.game)
    assert made.tags["Puzzle"] == "best move"
    assert made.tags["Theme"] == "win-missed"
    assert made.moves[0].comments[0].endswith("k13-l14, which wins at once.")


def test_a_finish_that_the_author_left_out_is_found():
    puzzle = coached("finish in 2", "*")
    solved = attempt(puzzle, "l12-j14", "k13-l14")
    assert solved.is_solved
    assert puzzle.record(solved.moves).valid
    assert coached("finish in 1", "*") is None


def test_any_other_task_asks_for_the_main_line_or_a_variation_marked_as_good():
    moves = "1. k3-m5 (1. o3-m5! {Also.}) (1. k3-i5? {No.}) o15-m13 2. m1-k3-i5 *"
    puzzle = coached("Build a ladder", moves, "")
    assert puzzle.question == "Blue to play: Build a ladder"
    assert not attempt(puzzle, "k3-m5").is_solved
    assert attempt(puzzle, "k3-m5", "m1-i5").is_solved
    assert attempt(puzzle, "o3-m5").is_solved
    assert attempt(puzzle, "k3-i5") is None
    wrong = legal_move(Position.start(), "k3-i5")
    assert puzzle.alternative(puzzle.first, wrong).comments == ["No."]


def test_the_unsolved_record_keeps_only_the_start():
    puzzle = coached(
        "finish in 2", '[Result "1-0"] {Look.} 43. l12-j14 m9-l8 44. k13-l14 1-0 {So.}'
    )
    text = to_text(puzzle.unsolved)
    assert text == f'[Puzzle "finish in 2"]\n{ENDING}\n{{Look.}}\n*\n'


@pytest.mark.parametrize(
    "text", ["1. k3-m5 *", '[Puzzle "best move"] 1. k3-m7 *', '[Puzzle "best move"] *']
)
def test_a_record_that_cannot_be_solved_is_no_puzzle(text):
    assert puzzle_of(verdict(text)) is None


SLOW_FINISH = (
    '[Setup "Blue: o13 j14 l14 n14 p14 m15 o15 l16 n16 m17; Coral: m1 l2 n2 m3 o3 j4 l4 n4 p4 j6"]'
    " 1. o13-p12 j6-k5 *"
)


def test_puzzles_are_written_to_a_file_but_never_over_the_games():
    path = written("game.txt", SLOW_FINISH)
    assert run("puzzles", path, "-o", path).exit_code == 2
    assert path.read_text() == SLOW_FINISH
    assert run("puzzles", path, "-o", "set.txt").exit_code == 0
    printed = run("puzzles", path).stdout
    assert "[Puzzle " in printed
    assert (path.parent / "set.txt").read_text() == printed


def test_an_absurd_limit_is_a_usage_error():
    assert run("puzzles", "-", "--limit", 10**19, stdin=SLOW_FINISH).exit_code == 2


def test_the_authors_question_is_shown_for_a_finish():
    puzzle = coached("Which piece is the bridge?", "43. l12-j14 m9-l8 44. k13-l14 1-0")
    assert puzzle.question == "Blue to play and finish in 2 moves: Which piece is the bridge?"


def test_a_finish_may_take_as_many_moves_as_the_task_allows():
    puzzle = coached("finish in 3", "43. l12-j14 m9-l8 44. k13-l14 1-0")
    assert puzzle.verdict.problems == []
    assert attempt(puzzle, "l12-j14", "k13-m13", "m13-l14").is_solved


@pytest.mark.parametrize(
    ("task", "moves", "fault", "length"),
    [
        ("finish in 1", "43. l12-j14 *", "does not win for Blue", None),
        ("finish in 2", "43. k13-m13 *", "does not win for Blue", 2),
        ("finish in 1", "43. l12-j14 m9-l8 44. k13-l14 1-0", "takes 2 moves", 2),
    ],
)
def test_a_task_and_a_solution_that_disagree_get_a_warning(task, moves, fault, length):
    text = f'[Puzzle "{task}"]\n{ENDING}\n{moves}'
    message = f'the task is "{task}", but the solution {fault}'
    assert [(one.code, one.message) for one in verdict(text).problems] == [
        ("wrong-solution", message)
    ]
    assert message in run("convert", "-", "--to", "html", stdin=text).stderr
    puzzle = puzzle_of(verdict(text))
    assert (puzzle and puzzle.length) == length


def alone(pieces, task="shortest finish", moves="*"):
    return coached(task, moves, f'[Seats "Blue"] [Pieces "any"] [Setup "Blue: {pieces}"]')


@pytest.mark.parametrize("moves", ["*", "1. m13-l14 2. l12-m13 3. m13-k15 1-0"])
def test_the_shortest_finish_is_found_for_a_few_pieces_alone(moves):
    puzzle = alone("l12 m13", moves=moves)
    assert puzzle.question == "Blue to play and finish in 2 moves."
    assert attempt(puzzle, "l12-n14", "m13-o15").is_solved
    assert attempt(puzzle, "l12-n14", "m13-l14").is_solved
    assert attempt(puzzle, "m13-l14") is None


def test_a_slow_solitaire_gives_a_finish_puzzle():
    (made,) = puzzles(new_game(["m13-l14"], start=alone("l12 m13").start))
    assert check(made).problems == []
    assert (made.tags["Puzzle"], made.result) == ("finish in 2", "1-0")


def test_a_move_that_cannot_be_proved_wrong_is_not_refused():
    puzzle = alone("m3 l4 n4 m5")
    step = attempt(puzzle, "m3-l2")
    assert step.is_open
    assert not step.is_solved
    assert step.moves_left == puzzle.length - 1
    while step and step.is_open:
        step = puzzle.attempt(step, step.position.legal_moves()[0])
    assert step is None


def test_a_page_that_is_too_small_keeps_the_shortest_answers_and_refuses_no_other(monkeypatch):
    monkeypatch.setattr(judging, "_MAX_LISTED_STEPS", 12)
    text = f'[Puzzle "finish in 4"] {ENDING.replace("l12", "i13")} *'
    puzzle = puzzle_of(verdict(text))
    assert {*map(str, puzzle.listing.accepted[0])} >= {"i13-j14", "k13-l14"}
    for step, accepted, unjudged in zip(*puzzle.listing, strict=True):
        if not step.is_solved:
            assert accepted
            assert winning_moves(step.position, min(step.moves_left, 3)) <= {*accepted, *unjudged}
    assert "cannot hold all" in run("convert", "-", "--to", "html", stdin=text).stderr


@cache
def course():
    return [puzzle_of(one) for one in verdicts(sample("first-course"))]


def test_each_puzzle_of_the_course_has_a_question_and_an_explanation_and_fits_on_a_page():
    assert len(course()) == 6
    for puzzle in course():
        first = puzzle.verdict.moves[0]
        assert puzzle.verdict.problems == []
        assert puzzle.question.endswith(puzzle.task)
        assert first.comments
        assert not any(puzzle.listing.unjudged)
        assert not {line.moves[0].move for line in first.variations} & {*puzzle.listing.accepted[0]}


@pytest.mark.parametrize(("number", "holes"), [(0, 6), (1, 8)])
def test_the_courses_chains_go_further_than_any_other_move(number, holes):
    puzzle = course()[number]
    gains = {move: gain("Blue", move.numbers) for move in puzzle.start.legal_moves()}
    assert [move for move in gains if gains[move] >= holes] == [*puzzle.first.rest]


@pytest.mark.parametrize("number", [2, 3, 4, 5])
def test_the_courses_finishes_are_the_shortest(number):
    puzzle = course()[number]
    line, is_exact = finish_from(puzzle.start, 0, Limit(nodes=100_000))
    assert is_exact
    assert len(line) == puzzle.length


def test_the_course_teaches_what_it_says():
    straggler, order, anti_blocking, crossing = course()[2:]
    assert {move.route[0] for move in straggler.listing.accepted[0]} == {"l10"}
    assert [*map(str, order.listing.accepted[0])] == ["p12-n14-l16"]
    assert anti_blocking.verdict.ending == "anti-blocking"
    assert crossing.start.rules.seats == ("Blue",)
