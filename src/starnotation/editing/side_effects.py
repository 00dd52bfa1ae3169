"""What an edit does to the rest of a game: to its stated ending, and to the moves after it.

Nothing that an author wrote is dropped in silence. What can no longer stand where it is goes into
a comment, or into a sentence for the caller.
"""

from typing import NamedTuple

from starnotation.checking.ending import stated_results
from starnotation.editing.review_notes import is_review_comment, remove_notes, without_labels
from starnotation.editing.tidy import reserve_bytes
from starnotation.notation.write import movetext, size_of_comments
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.record.move_data import escape_data
from starnotation.record.moves import Variation, WrittenMove, all_moves
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation.rules.results import UNFINISHED, result_for, score_count


def set_result(game: Game, result: str | None) -> None:
    game.result = result
    if game.tag("Result"):
        game.set_tag("Result", result or UNFINISHED)


def set_result_if_ended(game: Game, final: Position) -> None:
    """State the win or draw of the main line's final position, if the game states no result."""
    outcome = final.outcome
    if outcome and not stated_results(game, score_count(final.rules)):
        set_result(game, result_for(final.rules, outcome.winner))


def reopen(game: Game) -> None:
    set_result(game, None)
    if game.tag("Termination"):
        game.remove_tag("Termination")


def stated_ending(game: Game) -> str:
    """Describe the game's result and `Termination`. The text is empty if it states neither."""
    tags = game.tags
    results = dict.fromkeys([tags.get("Result"), game.result])
    facts = [f"Result {result}" for result in results if result and result != UNFINISHED]
    if tags.get("Termination"):
        facts.append(f"Termination {tags['Termination']}")
    return ", ".join(facts)


def take_ending_as_comments(game: Game, lead_in: str) -> list[str]:
    """Remove the result, `Termination` and the author's closing comments.

    Returns them as comments that can be put on a move.
    """
    ending = stated_ending(game)
    own = [one for one in game.closing_comments if not is_review_comment(one)]
    comments = [f"{lead_in} {ending}."] if ending else []
    # On a move, move data of the closing comments would override that move's own.
    comments += map(escape_data, without_labels(own))
    reserve_bytes(game, size_of_comments(comments) - size_of_comments(own))
    game.closing_comments[:] = filter(is_review_comment, game.closing_comments)
    reopen(game)
    return comments


class _Cut(NamedTuple):
    """The moves that were cut off the end of a line."""

    line: Game | Variation
    moves: list[WrittenMove]


def replace_move(
    game: Game,
    line: Game | Variation,
    index: int,
    move: Move,
    before: Position,
    keep_cut: bool,
) -> list[str]:
    """Put `move` in the place of the one at `index`. Returns a sentence for each side effect.

    Moves that are cut are kept in a comment if they led to the game's result, and with `keep_cut`
    also if they are annotated or in a variation.
    """
    written = line.moves[index]
    old_end = before.after_legal(one.holes for one in line.moves[index:])
    cause = f"{move} replaced {written}"
    # New routes and escapes can make the later moves longer, but hardly twice as long.
    reserve_bytes(
        game, size_of_comments([cause, movetext(line.moves[index:]), *game.closing_comments])
    )
    notices = []
    if remove_notes(line.moves, index):
        notices.append("The review is taken off from this move on.")
    written.route = move.route
    cuts: list[_Cut] = []
    end = _cut_illegal_moves(before.after(move), line, index + 1, cuts)

    ending = []
    is_cut = any(cut.line is line for cut in cuts)
    if line is game and stated_ending(game) and (is_cut or end.outcome != old_end.outcome):
        ending = take_ending_as_comments(game, f"Before {cause}, the record ended with")
    for cut in cuts:
        what = counted(len(cut.moves), "later move" if cut.line is line else "variation move")
        why = f"{what} taken out, as {cut.moves[0]} is now illegal"
        text = " ".join(movetext(cut.moves).split())
        is_annotation = cut.line is not game or any(later.is_annotated for later in cut.moves)
        if (keep_cut and is_annotation) or (ending and cut.line is line):
            last = cut.line.moves[-1] if cut.line.moves else cut.line
            last.comments.append(escape_data(f"Cut when {cause}: {text}"))
            why += ", and kept in a comment"
        notices.append(f"{why}: {text}.")
    if ending:
        line.moves[-1].comments += ending
        notices.append("The old result is now a comment on the last move.")
    for later in all_moves(line.moves[index + 1 :]):
        later.variations[:] = [one for one in later.variations if one.moves or one.comments]
    return notices


def _cut_illegal_moves(
    position: Position, line: Game | Variation, first: int, cuts: list[_Cut]
) -> Position:
    """Cut each line at its first move that no route allows, and return the final position."""
    for at, written in enumerate(line.moves[first:], first):
        move = judge(position, written.route[:1] + written.route[-1:])
        if not isinstance(move, Move):
            cuts.insert(0, _Cut(line, line.moves[at:]))
            del line.moves[at:]
            break
        written.route = move.route
        for variation in written.variations:
            _cut_illegal_moves(position, variation, 0, cuts)
        position = position.after(move)
    return position
