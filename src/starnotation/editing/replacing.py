"""Replacing one move of a line, and what that does to the moves after it."""

from dataclasses import dataclass

from starnotation.checking.check import check
from starnotation.editing.lines import all_moves
from starnotation.editing.review_notes import remove_review
from starnotation.editing.stated_result import ending_as_comments, stated_ending
from starnotation.notation.write import write
from starnotation.problems.wording import counted
from starnotation.record.game import Game
from starnotation.record.move_data import escape_data
from starnotation.record.moves import Variation, WrittenMove
from starnotation.rules.legality import judge
from starnotation.rules.move import Move
from starnotation.rules.position import Position


@dataclass
class _Cut:
    """The moves that were cut off the end of a line."""

    line: Variation
    moves: list[WrittenMove]

    @property
    def text(self) -> str:
        *words, _result = write(Game(moves=self.moves)).split()
        return " ".join(words)

    @property
    def is_annotated(self) -> bool:
        return any(move.mark or move.comments or move.variations for move in self.moves)


def replace_move(
    game: Game, line: Variation, index: int, move: Move, before: Position, keep_cut: bool
) -> list[str]:
    """Put `move` in the place of the one at `index`. Returns a sentence for each side effect.

    Moves that are cut are kept in a comment if they led to the game's result, and with `keep_cut`
    also if they are annotated. Otherwise their text is in the returned sentence.
    """
    written = line.moves[index]
    if judge(before, written.route) == move:
        return []
    old, cause = check(game), f"{move} replaced {written}"
    notices = []
    if remove_review(game, line.moves, index):
        notices.append("The review is taken off from this move on.")
    written.route = move.route
    cuts: list[_Cut] = []
    final = _cut_illegal_moves(before.after(move), line, index + 1, cuts)

    ending: list[str] = []
    is_cut = any(cut.line is line for cut in cuts)
    ends_differently = line.line is game.moves.line and (
        is_cut or final.outcome != old.line.outcome
    )
    if ends_differently and stated_ending(game):
        ending = ending_as_comments(game, f"Before {cause}, the record ended with")
    for cut in cuts:
        what = counted(len(cut.moves), "later move" if cut.line is line else "variation move")
        why = f"{what} taken out, as {cut.moves[0]} is now illegal"
        if (keep_cut and cut.is_annotated) or (ending and cut.line is line):
            last = cut.line.moves[-1] if cut.line.moves else cut.line
            last.comments.append(escape_data(f"Cut when {cause}: {cut.text}"))
            notices.append(f"{why}, and kept in a comment.")
        else:
            notices.append(f"{why}: {cut.text}.")
    if ending:
        line.moves[-1].comments += ending
        notices.append("The old result is now a comment on the last move.")
    for later in all_moves(line.moves[index + 1 :]):
        later.variations[:] = [one for one in later.variations if one.moves or one.comments]
    return notices


def _cut_illegal_moves(
    position: Position, line: Variation, first: int, cuts: list[_Cut]
) -> Position:
    """Cut each line at its first move that no route allows, and return the final position."""
    for at, written in enumerate(line.moves[first:], first):
        move = judge(position, written.route[:1] + written.route[-1:])
        if not isinstance(move, Move):
            cuts.insert(0, _Cut(line, line.moves.take_from(at)))
            break
        written.route = move.route
        for variation in written.variations:
            _cut_illegal_moves(position, variation, 0, cuts)
        position = position.after(move)
    return position
