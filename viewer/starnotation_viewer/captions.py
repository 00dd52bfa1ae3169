"""The text that goes with a position, shared by the terminal, the pictures and the web page."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from starnotation.checking.cursor import Cursor, move_number
from starnotation.checking.replay import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import lesson_number, summed_up_moves
from starnotation.engine.hints import Hint
from starnotation.problems.wording import counted, isolated, listed, shortened
from starnotation.record.arrows import is_malformed_drawing
from starnotation.record.game import Game
from starnotation.record.move_data import MOVE_DATA, data_in, number_of, without_pairs
from starnotation.reviewing.puzzles import Puzzle, Step, puzzle_of
from starnotation.rules.board import Seat
from starnotation.rules.move import Move
from starnotation.rules.position import Position, round_label
from starnotation.rules.results import describe_outcome
from starnotation_viewer.scene import squatters

# A clock, as in `600+5`. The tag can also state a limit for each move, which is no clock.
_CONTROL = re.compile(r"([0-9.]+)(?:\+[0-9.]+)?")
_LONGEST_TIME = 1000 * 3600


def chosen_position(
    verdict: Verdict, move: int | str | None, hides_answer: bool = True
) -> tuple[Cursor, str]:
    """Return where `--move` leads, and the question if that is the start of a puzzle.

    With no move, that is the end of a game, or the start of a puzzle.
    """
    made = move_number(verdict, move)
    puzzle = hides_answer and (move is None or not made) and puzzle_of(verdict)
    if puzzle:
        return Cursor(puzzle.unsolved), puzzle.question
    return Cursor(verdict, made=made), ""


def title(verdict: Verdict) -> str:
    return verdict.game.tags.get("Event") or players(verdict)


def players(verdict: Verdict, max_length: int = 200) -> str:
    """Return `A v B`, using the colour for a seat with no name, or "" if no seat has a name."""
    tags, seats = verdict.game.tags, verdict.line.start.rules.seats
    names = [isolated(shortened(tags.get(seat) or seat, max_length)) for seat in seats]
    return " v ".join(names) if any(map(tags.get, seats)) else ""


def short_move_text(move: Move) -> str:
    return "-".join(move.ends) or "pass"


def move_label(played: PlayedMove) -> str:
    return short_move_text(played.move) + (played.mark or "")


def hop_count_text(move: Move) -> str:
    return f" ({counted(len(move.numbers) - 1, 'hop')})" if move.kind == "hop" else ""


def move_text(played: PlayedMove) -> str:
    move = played.move
    return (
        f"{round_label(played.before)} {move.seat} {move}{played.mark or ''}{hop_count_text(move)}"
    )


def last_move_text(cursor: Cursor) -> str:
    return move_text(cursor.last) if cursor.last else f"{cursor.position.seat} to move"


def ending_text(cursor: Cursor) -> str:
    """Describe how the game or variation ended, or return "" before its last position."""
    position = cursor.position
    outcome = position.outcome if cursor.path else cursor.verdict.outcome or position.outcome
    if not outcome or not cursor.is_at_end:
        return ""
    text = describe_outcome(outcome)
    holes = squatters(position)
    if holes:
        owners = listed(sorted({str(position.owner(hole)) for hole in holes}), "and")
        text += f", with {counted(len(holes), f'{owners} piece')} still in its target"
    return f"{text[0].upper()}{text[1:]}."


def for_people(comments: Iterable[str]) -> list[str]:
    """Remove the move data, and a review's lessons, which are shown with their own positions.

    A malformed arrow or ring stays, so that its author sees it.
    """
    shown = filterfalse(lesson_number, comments)
    return without_pairs(shown, lambda name, value: not is_malformed_drawing(name, value))


def clocks_at(cursor: Cursor) -> dict[Seat, str]:
    """Return each seat's clock, the latest first. Before a seat moves it has its `TimeControl`."""
    seats, tags = cursor.position.rules.seats, cursor.verdict.game.tags
    latest = reversed(cursor.moves()[: cursor.number][-len(seats) :])
    clocks = {played.move.seat: clock_after(played) for played in latest}
    for seat in seats:
        found = _CONTROL.fullmatch(tags.get(f"{seat}TimeControl") or tags.get("TimeControl", ""))
        clocks.setdefault(seat, _time_text(found[1]) if found else "")
    return {seat: clock for seat, clock in clocks.items() if clock}


def clock_after(played: PlayedMove) -> str:
    """Return the mover's clock, or failing that the time that the move took, or ""."""
    data = data_in(played.comments)
    if "clk" in data:
        return _time_text(data["clk"])
    taken = _time_text(data["emt"]) if "emt" in data else ""
    return taken and "took " + re.sub(r"^0:0?(.*)", r"\1 s", taken)


def _time_text(value: str) -> str:
    """Format a time as `1:09:55`, `9:55`, or under a minute as `0:05.2`. Other values give ""."""
    seconds = number_of(value)
    if seconds is None or not 0 <= seconds < _LONGEST_TIME:
        return ""
    minutes, tenths = divmod(round(1000 * seconds) // 100, 600)
    if not minutes:
        return f"0:{tenths / 10:04.1f}"
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths // 10:02}" if hours else f"{minutes}:{tenths // 10:02}"


def answer_text(puzzle: Puzzle) -> str:
    """Write the solution with its round numbers, and without the other seats' passes."""
    position, parts = puzzle.start, []
    for move in puzzle.first.rest:
        if move.seat == puzzle.seat:
            parts.append(f"{round_label(position)} {move}")
        elif move.numbers:
            parts.append(str(move))
        position = position.after(move)
    return " ".join(parts)


def remark_on(puzzle: Puzzle, step: Step, move: Move) -> str:
    """Return what a puzzle's author says about a move that is not the main line's."""
    played = puzzle.alternative(step, move)
    return " ".join(map(comment_text, for_people(played.comments))) if played else ""


def review_summary(reviewed: Game) -> str:
    """Return each seat's accuracy and marks, from a review's closing comments."""
    topics = for_people(filter(summed_up_moves, reviewed.closing_comments))
    return " ".join(["Reviewed.", *(one.partition(": ")[2] for one in topics if "accuracy" in one)])


def variation_text(cursor: Cursor) -> str:
    """Name the move that the cursor's variation replaces, or return "" on the main line."""
    replaced = cursor.parent().last if cursor.path else None
    if not replaced:
        return ""
    return f"in a variation of {round_label(replaced.before)} {short_move_text(replaced.move)}"


def has_comment(played: PlayedMove) -> bool:
    """Return whether a move's comments hold anything for people to read."""
    return any(for_people(played.comments))


def comment_text(comment: str) -> str:
    """Format a comment for display: `[%clk 1]` becomes `(clk 1)`, and `\\[` becomes `[`."""
    return MOVE_DATA.sub(
        lambda found: f"({found['name']} {found['value'] or ''})" if found["name"] else found[0][1],
        comment,
    )


def hint_text(hint: Hint) -> str:
    text = f"{hint.move}{hop_count_text(hint.move)}"
    if hint.sealed:
        return f"{text}; {hint.sealed}"
    if len(hint.outlook.chances) > 1:
        text += f", score {hint.score:+.1f}, win {hint.win:.0%}"
    if hint.finish == 1:
        return f"{text}; wins at once (exact)"
    if hint.finish:
        text += f"; finishes in {hint.finish} moves ({'exact' if hint.exact else 'or fewer'})"
    if hint.finish and not any(hint.outlook.moves_left):
        text += ", but the move limit comes first"
    if hint.race:
        text += f"; {hint.race.winner} wins the race by {counted(hint.race.margin, 'move')}"
    return text


def line_text(position: Position, line: Sequence[Move]) -> str:
    """Format a line of moves from a position, with round numbers."""
    parts: list[str] = []
    for move in line:
        parts.append(str(move) if parts and position.place else f"{round_label(position)} {move}")
        position = position.after(move)
    return " ".join(parts)
