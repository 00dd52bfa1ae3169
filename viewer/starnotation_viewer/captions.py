"""The text that goes with a position, shared by the terminal, the pictures and the web page."""

from collections.abc import Sequence

from starnotation.analysis.hints import Hint
from starnotation.checking.cursor import Cursor
from starnotation.checking.played import PlayedMove
from starnotation.checking.verdict import Verdict
from starnotation.problems.wording import counted, describe_outcome, listed, shortened
from starnotation.record.game import Game
from starnotation.record.move_data import MOVE_DATA, without_data
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer.review_data import chances_after
from starnotation_viewer.scene import squatters


def title(verdict: Verdict) -> str:
    return verdict.game.tags.get("Event") or players(verdict)


def players(verdict: Verdict, max_length: int = 200) -> str:
    """Return `A v B`, using the colour for a seat with no name, or "" if no seat has a name."""
    tags, seats = verdict.game.tags, verdict.line.start.rules.seats
    names = [shortened(tags.get(seat) or seat, max_length) for seat in seats]
    return " v ".join(names) if any(map(tags.get, seats)) else ""


def round_label(position: Position) -> str:
    return f"{position.round}{'...' if position.place else '.'}"


def short_move_text(move: Move) -> str:
    return "-".join(move.ends) or "pass"


def _hop_count_text(move: Move) -> str:
    return f" ({counted(len(move.numbers) - 1, 'hop')})" if move.kind == "hop" else ""


def move_text(played: PlayedMove) -> str:
    move = played.move
    return (
        f"{round_label(played.before)} {move.seat} {move}{played.mark or ''}{_hop_count_text(move)}"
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
    if holes := squatters(position):
        owners = listed(sorted({str(position.owner(hole)) for hole in holes}), "and")
        text += f", with {counted(len(holes), f'{owners} piece')} still in its target"
    return f"{text[0].upper()}{text[1:]}."


def comments_at(cursor: Cursor) -> list[str]:
    """Return the comments at the cursor, without the review's scores, which the graph shows."""
    is_scored = cursor.last and chances_after(cursor.last)
    return without_data(cursor.comments, ("eval", "win")) if is_scored else cursor.comments


def review_summary(reviewed: Game) -> str:
    """Return the text of a review's closing comment."""
    return f"reviewed. {reviewed.closing_comments[-1].partition(': ')[2]}"


def variation_text(cursor: Cursor) -> str:
    """Name the move that the cursor's variation replaces, or return "" on the main line."""
    replaced = cursor.parent().last if cursor.path else None
    if not replaced:
        return ""
    return f"in a variation of {round_label(replaced.before)} {short_move_text(replaced.move)}"


def has_comment(played: PlayedMove) -> bool:
    """Return whether a move's comments hold anything besides move data."""
    return any(MOVE_DATA.sub("", comment).strip() for comment in played.comments)


def comment_text(comment: str) -> str:
    """Format a comment for display: `[%clk 1]` becomes `(clk 1)`, and `\\[` becomes `[`."""
    return MOVE_DATA.sub(
        lambda found: f"({found['name']} {found['value'] or ''})" if found["name"] else found[0][1],
        comment,
    )


def hint_text(hint: Hint) -> str:
    text = f"{hint.move}{_hop_count_text(hint.move)}, score {hint.score:+.1f}, win {hint.win:.0%}"
    if hint.finish == 1:
        return f"{text}; wins at once (exact)"
    if hint.finish:
        text += f"; finishes in {hint.finish} moves ({'exact' if hint.exact else 'or fewer'})"
    if hint.finish and not hint.race and not any(hint.outlook.leads):
        text += ", but the move limit comes first"
    if hint.race:
        text += f"; {hint.race.winner} wins the race by {counted(hint.race.margin, 'move')}"
    return text


def line_text(position: Position, line: Sequence[Move]) -> str:
    """Format a line of moves from a position, with round numbers."""
    parts: list[str] = []
    for played, move in enumerate(line, position.played):
        rounds_done, place = divmod(played, len(position.rules.seats))
        if not place or not parts:
            parts.append(f"{rounds_done + 1}{'...' if place else '.'}")
        parts.append(str(move))
    return " ".join(parts)
