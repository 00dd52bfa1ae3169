"""Recognising and removing the annotations that a review wrote.

Only a review's comments have a prefix. Its arrows are inside them, and its scores, marks and
variations are recognised by their form and by what those comments say. Lists are changed in place,
because nodes refer to them.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from starnotation.editing.lines import all_moves
from starnotation.record.game import Game
from starnotation.record.move_data import MOVE_DATA, data_in, renamed_data, without_data
from starnotation.record.moves import Variation, WrittenMove

REVIEW_PREFIX = "review:"
SCORE_NAMES = ("eval", "win")
# The names under which a game's own scores are kept while it has a review's.
OWN_SCORE_NAMES = {name: f"own-{name}" for name in SCORE_NAMES}
# A review's comment says this where it would otherwise seem to have given the move's mark.
AUTHORS_MARK = "The mark was there before."
ReviewMark = Literal["?!", "?", "??"]
# The smallest loss of winning chance that earns each mark, in percentage points.
MARKS: dict[ReviewMark, int] = {"??": 35, "?": 20, "?!": 10}
# The fewest moves wasted that earn a mark, whatever the chances.
_MIN_WASTED: dict[ReviewMark, float] = {"?": 1.8, "?!": 0.7}

_EVAL = r"\[%eval -?\d+\.\d\]"
_WIN = r"\[%win \d\.\d\d(?: \d\.\d\d)*\]"
_CHANCES = re.compile(r"chance (?:falls from (\d{1,3})% to (\d{1,3})|stays at \d{1,3})%")
_WASTED = re.compile(r"This move wastes (\d{1,3}(?:\.\d)?) ")
# Every comment of a review gives a percentage or names a move.
_REVIEW_COMMENT = re.compile(rf"{REVIEW_PREFIX}.*?(?:\d%|\d-[a-y]\d|\bpass\b)", re.S)
_PARTIAL_SUMMARY = re.compile(rf"{REVIEW_PREFIX} moves (\d{{1,9}}) to (\d{{1,9}})\b")


def mark_for(points_lost: int, wasted: float) -> ReviewMark | None:
    for mark, least in MARKS.items():
        if points_lost >= least or wasted >= _MIN_WASTED.get(mark, math.inf):
            return mark
    return None


def is_review_comment(comment: str) -> bool:
    return comment.startswith(REVIEW_PREFIX) and bool(_REVIEW_COMMENT.match(comment))


def summed_up_moves(comment: str, move_count: int) -> set[int]:
    """Return the numbers of the moves that a closing comment sums up, if it is a review's."""
    if part := _PARTIAL_SUMMARY.match(comment):
        return {*range(int(part[1]), min(int(part[2]), move_count) + 1)}
    return {*range(1, move_count + 1)} if is_review_comment(comment) else set()


def is_reviewed(game: Game) -> bool:
    comments = [*game.closing_comments, *(one for move in game.moves for one in move.comments)]
    has_scores_aside = any(f"[%{OWN_SCORE_NAMES['win']} " in comment for comment in comments)
    return has_scores_aside or any(map(is_review_comment, comments))


def remove_summary(game: Game, unchanged_moves: int = 0) -> None:
    """Remove the review's summary, unless it covers only the first `unchanged_moves`."""

    def is_still_true(summary: str) -> bool:
        part = _PARTIAL_SUMMARY.match(summary)
        return part is not None and int(part[2]) <= unchanged_moves

    game.closing_comments[:] = [
        one for one in game.closing_comments if not is_review_comment(one) or is_still_true(one)
    ]


def limit_summary(game: Game, reviewed_moves: int) -> None:
    """Make the summary of a whole game say which moves it covers, now that more follow."""
    for at, comment in enumerate(game.closing_comments):
        if is_review_comment(comment) and not _PARTIAL_SUMMARY.match(comment):
            rest = comment.removeprefix(REVIEW_PREFIX)
            game.closing_comments[at] = f"{REVIEW_PREFIX} moves 1 to {reviewed_moves}.{rest}"


def remove_review(game: Game, line: Sequence[WrittenMove], first: int = 0) -> bool:
    """Remove the review from a line of the game, starting with the move at `first`.

    The variations of that move stay reviewed, as they start from the position before it. Returns
    whether anything was removed.
    """
    return remove_review_of(game, [line[first], *all_moves(line[first + 1 :])])


def remove_whole_review(game: Game) -> None:
    remove_review_of(game, [*all_moves(game.moves)])
    remove_summary(game)


def remove_assessment(move: WrittenMove) -> None:
    """Remove the review's comment on this move, with the mark and variation that it added."""
    comments = _review_comments([move])
    _remove_better_line(move, comments)
    if move.mark in _marks_given_by(comments):
        move.mark = None
    move.comments[:] = [one for one in move.comments if not is_review_comment(one)]


def is_assessed(move: WrittenMove) -> bool:
    """Whether the move has a review's comment or scores."""
    has_scores = _without_scores(move, has_lone_evals=False) != [*move.comments]
    return has_scores or any(map(is_review_comment, move.comments))


def set_scores_aside(move: WrittenMove) -> None:
    """Rename the move's own scores, so that a review's are the only ones shown."""
    move.comments[:] = renamed_data(move.comments, OWN_SCORE_NAMES)


def remove_review_of(game: Game, moves: list[WrittenMove]) -> bool:
    """Remove the review from these moves, and give them back their own scores."""
    # The oldest reviews gave no chances, and so wrote `[%eval]` alone.
    has_lone_evals = any("%" not in one for one in _review_comments(all_moves(game.moves)))
    before = [[*move.comments] for move in moves]
    original_names = {own: name for name, own in OWN_SCORE_NAMES.items()}
    move_ids = {id(move) for move in moves}
    for move in moves:
        # Once a variation is promoted, the reviewed move and its better line are siblings.
        siblings = [other.moves[0] for other in move.variations if other.moves]
        _remove_better_line(move, _review_comments(one for one in siblings if id(one) in move_ids))
    for move in moves:
        move.comments[:] = _without_scores(move, has_lone_evals)
        remove_assessment(move)
        move.comments[:] = renamed_data(move.comments, original_names)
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
        if "%" not in comment:
            marks += MARKS
        elif (chances := _CHANCES.search(comment)) and AUTHORS_MARK not in comment:
            lost, wasted = int(chances[1] or 0) - int(chances[2] or 0), _WASTED.search(comment)
            # A long chain missed is a slip even if it wastes too little to earn a mark.
            mark = (mark_for(lost, float(wasted[1])) or "?!") if wasted else mark_for(lost, 0)
            marks += [mark] if mark else []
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
