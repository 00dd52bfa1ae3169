"""Making puzzles from games, and judging attempts at them."""

from dataclasses import replace
from functools import cache

import pytest

from harness.players import won_game
from starnotation import Position, Rules, analyse, check, new_game, puzzles, to_text
from starnotation.reviewing.puzzles import puzzle_of
from starnotation.rules.legality import legal_move
from support import run, sample, verdict, verdicts, written

# Blue needs l12-j14 and k13-l14, in either order, or the same holes filled the other way round.
ENDING = (
    '[Setup "Blue: l12 k13 n14 p14 k15 m15 o15 l16 n16 m17; '
    'Coral: m1 l2 n2 k3 m3 o3 j4 l4 m7 m9; next: Blue; played: 84"]\n'
)


def sample_puzzles():
    return [puzzle_of(one) for one in verdicts(sample("puzzles"))]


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
    made = [*sample_puzzles(), *(puzzle_of(check(game)) for game in puzzles(games))]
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
        for step, accepted in zip(*puzzle.accepted_moves(), strict=True):
            assert puzzle.record(step.moves).final.cells == step.position.cells
            left = puzzle.length - len(step.moves) // len(puzzle.start.rules.seats)
            assert set(accepted) == (
                set() if step.is_solved else winning_moves(step.position, left)
            )


def test_a_best_move_puzzle_has_one_answer_and_a_reason():
    puzzle = sample_puzzles()[0]
    first = puzzle.verdict.moves[0]
    assert puzzle.question == f"{first.move.seat} to play: find the best move."
    assert puzzle.accepted_moves()[1] == [{first.move: 1}, {}]
    assert analyse(puzzle.start, nodes=100_000)[0].move == first.move
    assert first.comments[0].startswith(f"The game went {first.variations[0].moves[0].move}. ")


def test_the_command_chooses_by_player_and_stops_at_the_limit(folder):
    written("club.txt", to_text(ending(5)) + "\n1. k3-m7 *\n")
    everything = run("puzzles", "club.txt")
    made = verdicts(everything.stdout)
    assert everything.exit_code == 1
    assert "game 2" in everything.stderr
    assert len(made) > 2
    assert all(one.problems == [] for one in made)
    assert made[0].game.tags["Source"].startswith("North v South, round ")
    assert made[0].game.tags["Source"].endswith("(club.txt game 1)")
    chosen = run("puzzles", "club.txt", "--player", "north", "--limit", 2)
    by_north = [one for one in made if one.start.seat == "Blue"]
    assert chosen.stdout == "\n".join(map(to_text, by_north[:2]))
    assert "no valid game has a player named West" in run("puzzles", ".", "--player", "West").stderr


def test_a_position_is_set_only_once():
    assert len([*puzzles([ending(5), ending(5)])]) == len([*puzzles(ending(5))]) > 0


@pytest.mark.parametrize("limit", [0, -1, "2", True])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(ValueError, match="limit is a whole number"):
        puzzles([], limit=limit)


def test_no_finish_is_set_that_the_move_limit_cuts_short():
    finish = next(puzzle for puzzle in sample_puzzles() if puzzle.task == "finish in 4")
    rules = Rules(move_limit=finish.start.played + 2)
    error = finish.verdict.moves[0].variations[0].moves[0].move
    assert [*puzzles(new_game([error], start=replace(finish.start, rules=rules)))] == []
    assert len([*puzzles(new_game([error], start=replace(finish.start, rules=Rules())))]) == 1


@pytest.mark.parametrize("task", ["finish in 2", "Finish in 2 moves", "Win the race"])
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
    assert made.moves[0].comments == ["The game went k13-l12. A win missed: k13-l14 wins at once."]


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
