"""Recognising and removing the annotations that a review wrote.

Only a review's comments have a prefix. Its scores, marks and variations are recognised by their
form and by what those comments say. Lists are changed in place, because nodes refer to them.
"""

import re
from collections.abc import Iterable, Sequence

from starnotation.editing.lines import all_moves
from starnotation.record.game import Game
from starnotation.record.move_data import MOVE_DATA, data_in, without_data
from starnotation.record.moves import Variation, WrittenMove

REVIEW_PREFIX = "review:"
SCORE_NAMES = ("eval", "win")
# The smallest loss of winning chance that earns each mark, in percentage points.
_MIN_LOSS = {"??": 35, "?": 20, "?!": 10}

_EVAL = r"\[%eval -?\d+\.\d\]"
_WIN = r"\[%win \d\.\d\d(?: \d\.\d\d)*\]"
_CHANCES = re.compile(r"chance falls from (\d{1,3})% to (\d{1,3})%")
_PARTIAL_SUMMARY = re.compile(rf"{REVIEW_PREFIX} moves \d+ to (\d{{1,9}})\.")


def is_review_comment(comment: str) -> bool:
    return comment.startswith(REVIEW_PREFIX)


def is_partial_summary(comment: str) -> bool:
    """Whether this is the closing comment of a review of only some moves."""
    return bool(_PARTIAL_SUMMARY.match(comment))


def is_reviewed(game: Game) -> bool:
    comments = [*game.closing_comments, *(one for move in game.moves for one in move.comments)]
    return any(map(is_review_comment, comments))


def remove_summary(game: Game, unchanged_moves: int = 0) -> None:
    """Remove the review's summary, unless it covers only the first `unchanged_moves`."""

    def is_still_true(summary: str) -> bool:
        part = _PARTIAL_SUMMARY.match(summary)
        return part is not None and int(part[1]) <= unchanged_moves

    game.closing_comments[:] = [
        one for one in game.closing_comments if not is_review_comment(one) or is_still_true(one)
    ]


def limit_summary(game: Game, reviewed_moves: int) -> None:
    """Make the summary of a whole game say which moves it covers, now that more follow."""
    for at, comment in enumerate(game.closing_comments):
        if is_review_comment(comment) and not is_partial_summary(comment):
            rest = comment.removeprefix(REVIEW_PREFIX)
            game.closing_comments[at] = f"{REVIEW_PREFIX} moves 1 to {reviewed_moves}.{rest}"


def remove_review(game: Game, line: Sequence[WrittenMove], first: int = 0) -> bool:
    """Remove the review from a line of the game, starting with the move at `first`.

    The variations of that move stay reviewed, as they start from the position before it. Returns
    whether anything was removed.
    """
    return _remove_from(game, [line[first], *all_moves(line[first + 1 :])])


def remove_whole_review(game: Game) -> None:
    _remove_from(game, [*all_moves(game.moves)])
    remove_summary(game)


def remove_assessment(move: WrittenMove) -> None:
    """Remove the review's comment on this move, with the mark and variation that it added."""
    comments = _review_comments([move])
    _remove_better_line(move, comments)
    if move.mark in _marks_given_by(comments):
        move.mark = None
    move.comments[:] = [one for one in move.comments if not is_review_comment(one)]


def author_scores(move: WrittenMove) -> dict[str, str]:
    """Return the `[%eval]` and `[%win]` values that a review did not write."""
    data = data_in(_without_scores(move, has_lone_evals=False))
    return {name: data[name] for name in SCORE_NAMES if name in data}


def _remove_from(game: Game, moves: list[WrittenMove]) -> bool:
    # The oldest reviews gave no chances, and so wrote `[%eval]` alone.
    has_lone_evals = any("%" not in one for one in _review_comments(all_moves(game.moves)))
    before = [[*move.comments] for move in moves]
    move_ids = {id(move) for move in moves}
    for move in moves:
        # Once a variation is promoted, the reviewed move and its better line are siblings.
        siblings = [other.moves[0] for other in move.variations if other.moves]
        _remove_better_line(move, _review_comments(one for one in siblings if id(one) in move_ids))
    for move in moves:
        move.comments[:] = _without_scores(move, has_lone_evals)
        remove_assessment(move)
    return before != [move.comments for move in moves]


def _review_comments(moves: Iterable[WrittenMove]) -> list[str]:
    return [one for move in moves for one in move.comments if is_review_comment(one)]


def _without_scores(move: WrittenMove, has_lone_evals: bool) -> list[str]:
    """Return the move's comments without the scores that a review wrote.

    A review adds the scores that a move lacks, in a comment with no other text. A match writes its
    scores in the same form, but always with `[%emt]` beside them.
    """
    kept: list[str] = []
    earlier: set[str] = set()
    for comment in move.comments:
        names = data_in([comment]).keys()
        if "eval" in earlier:
            form = _WIN
        elif "win" in earlier or has_lone_evals:
            form = _EVAL
        else:
            form = f"{_EVAL} {_WIN}"
        has_words = MOVE_DATA.sub("", comment).strip()
        is_review_data = re.match(form, comment) and not has_words and "emt" not in names
        earlier.update(names)
        kept += without_data([comment], SCORE_NAMES) if is_review_data else [comment]
    return kept


def _marks_given_by(comments: list[str]) -> list[str]:
    """Return the marks that fit the figures in these comments. Any other is the author's."""
    marks: list[str] = []
    for comment in comments:
        if chances := _CHANCES.search(comment):
            lost = int(chances[1]) - int(chances[2])
            marks += [mark for mark, least in _MIN_LOSS.items() if lost >= least][:1]
        elif "%" not in comment:
            marks += _MIN_LOSS
    return marks


def _remove_better_line(move: WrittenMove, comments: list[str]) -> None:
    """Remove the last matching variation, since a review adds its own after the author's."""
    for comment in comments:
        matching = [at for at, one in enumerate(move.variations) if _is_better_line(one, comment)]
        if matching:
            del move.variations[matching[-1]]


def _is_better_line(variation: Variation, comment: str) -> bool:
    """Whether it has no annotations, and starts with the move that the comment recommends."""
    moves = variation.moves
    if not moves or variation.comments or any(m.mark or m.comments or m.variations for m in moves):
        return False
    if "%" in comment:
        return f"better is {moves[0]}." in comment
    # The oldest reviews gave one move, and no line.
    return len(moves) == 1 and bool(re.search(rf"(?<![\w-]){moves[0]}(?![\w-])", comment))
