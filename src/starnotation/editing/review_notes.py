"""Adding a review's annotations to a game, with labels, and removing what is so labelled.

A *label* is move data that names something as a review's. It also records what the review wrote,
so whatever the author has changed since then is the author's, and stays:

    [%review eval 0.3, win 0.52]  these pairs, in the label's own comment
    [%review-mark ?!]             the move's mark
    [%review-own]                 the `own-` in front of the names of the move's own scores
    [%review-text CHECKSUM]       the comment that the label is in
    [%review-line CHECKSUM]       the variation that the label opens
    [%review-moves 1-40]          in a summary: the moves that it sums up
    [%review-lesson 27]           in a lesson: the number of its move
    [%review-reason straggler]    in the comment on a mistake: its kind

A *note* is all that a review adds to one move. Its *summary* is the lessons that open the game and
the comments that close it. Nothing is recognised by its wording or form. Lists are changed in
place, because nodes refer to them.
"""

import re
from binascii import crc32
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse

from starnotation.record.game import Game
from starnotation.record.move_data import (
    data_comment,
    only_data,
    pairs_in,
    renamed_data,
    without_data,
    without_pairs,
)
from starnotation.record.moves import Variation, WrittenMove, all_moves

REVIEW_PREFIX = "review:"
# Each label's name, and the values that it takes. Any other pair is the author's.
_LABELS = {
    "review": r"(eval \S+, )?win [0-9. ]+",
    "review-mark": r"[?!]+",
    "review-own": "",
    "review-text": "[0-9a-f]{8}",
    "review-line": "[0-9a-f]{8}",
    "review-moves": "[0-9]{1,9}-[0-9]{1,9}",
    "review-lesson": "[0-9]{1,9}",
    "review-reason": "[a-z-]+",
}
# Scores that are set aside gain an `own-`, even if they have one, so that it can be undone.
_SCORE_NAME = re.compile("(own-)*(eval|win)")


@dataclass
class Note:
    """What a review says of one move, without labels."""

    scores: dict[str, str] = field(default_factory=dict)
    mark: str | None = None
    comments: list[str] = field(default_factory=list)
    lines: list[list[WrittenMove]] = field(default_factory=list)


def is_label(name: str, value: str) -> bool:
    return name in _LABELS and bool(re.fullmatch(_LABELS[name], value.strip()))


def labels_in(comments: Iterable[str]) -> dict[str, str]:
    pairs = (pair for comment in comments if "[%review" in comment for pair in pairs_in(comment))
    return {name: value for name, value in pairs if is_label(name, value)}


def without_labels(comments: Iterable[str]) -> list[str]:
    """Remove the labels, and drop the comments that this leaves empty."""
    return without_pairs(comments, is_label)


def labelled(comment: str) -> str:
    """Return the comment with a label that names it as a review's."""
    return f"{comment} [%review-text {_checksum(comment)}]"


def is_review_comment(comment: str) -> bool:
    """Whether a review wrote this whole comment, and nobody has changed it."""
    checksum = labels_in([comment]).get("review-text")
    return bool(checksum) and checksum == _checksum(_without_checksum(comment))


def without_words(comment: str) -> list[str]:
    """Keep only a comment's move data. What is left of a review's comment is still labelled."""
    if is_review_comment(comment):
        return [*map(labelled, only_data(without_labels([comment])))]
    return only_data([comment])


def _without_checksum(comment: str) -> str:
    return "".join(without_data([comment], ["review-text"]))


def _checksum(text: str) -> str:
    """White space is ignored, so that a text editor may wrap a long comment."""
    words = " ".join(text.split())
    return f"{crc32(words.encode(errors='replace')):08x}"


def _line_label(moves: Iterable[WrittenMove]) -> str:
    # Only a move's ends count, as it can be written with or without its hops.
    ends = ["-".join(move.route[:1] + move.route[-1:]) or "pass" for move in moves]
    return f"[%review-line {_checksum(' '.join(ends))}]"


def _is_review_line(line: Variation) -> bool:
    """Whether a review wrote this variation, and nobody has changed or annotated it."""
    for move in line.moves:
        if move.mark or move.variations or not all(map(is_review_comment, move.comments)):
            return False
    return line.comments == [_line_label(line.moves)]


def reason_in(comments: Iterable[str]) -> str:
    """Return the reason that a review gives for its mark, as in `a straggler: ...`, or ""."""
    pattern = rf"^{REVIEW_PREFIX} ([a-z].*?)\.(?: (?!Better is)|$)"
    found = re.search(pattern, "\n".join(comments), re.MULTILINE)
    return found[1] if found else ""


def lesson_number(comment: str) -> int:
    """Return the number of the move that a comment is the lesson on, or 0 if it is no lesson."""
    number = labels_in([comment]).get("review-lesson")
    return int(number) if number and is_review_comment(comment) else 0


def is_scored(move: WrittenMove) -> bool:
    """Whether a review has judged the move."""
    return "review" in labels_in(move.comments)


def is_reviewed(game: Game) -> bool:
    """Whether the game has any label."""
    labels = labels_in([*game.comments, *game.closing_comments])
    return bool(labels) or any(map(_has_label, all_moves(game.moves)))


def _has_label(move: WrittenMove) -> bool:
    if not move.is_annotated:
        return False
    return bool(labels_in(chain(move.comments, *(line.comments for line in move.variations))))


def add_note(move: WrittenMove, note: Note, *, replaces_eval: bool = False) -> None:
    """Write a note on a move. A mark that the move has already stays.

    The move's own scores are set aside if they include `win`, or with `replaces_eval`.
    """
    own, labels = move.data, []
    if "win" in own or (replaces_eval and "eval" in own):
        _rename_scores(move, "own-{}".format)
        labels.append("[%review-own]")
    if note.mark and not move.mark:
        move.mark = note.mark
        labels.append(f"[%review-mark {note.mark}]")
    scores = [(name, value) for name, value in note.scores.items() if name not in move.data]
    if scores:
        names = ", ".join(f"{name} {value}" for name, value in scores)
        labels.insert(0, data_comment([*scores, ("review", names)]))
    if labels:
        move.comments.append(" ".join(labels))
    move.comments.extend(map(labelled, note.comments))
    move.variations.extend(Variation([_line_label(line)], line) for line in note.lines)


def take_note(move: WrittenMove) -> Note:
    """Remove from a move what is labelled as a review's, and all labels. Returns what it was."""
    note, labels = Note(), labels_in(move.comments)
    if move.mark == labels.get("review-mark"):
        note.mark, move.mark = move.mark, None
    move.comments[:] = authors_comments(move.comments, note)
    if "review-own" in labels:
        _rename_scores(move, lambda name: name.removeprefix("own-"))
    note.lines = [line.moves for line in move.variations if _is_review_line(line)]
    move.variations[:] = filterfalse(_is_review_line, move.variations)
    for line in move.variations:
        line.comments[:] = authors_comments(line.comments)
    return note


def authors_comments(comments: Iterable[str], note: Note | None = None) -> list[str]:
    """Return the comments without labels, and without what they name, which goes in `note`."""
    kept, note = [], note or Note()
    for comment in comments:
        if not labels_in([comment]):
            kept.append(comment)
        elif is_review_comment(comment):
            note.comments.append(_without_checksum(comment))
        else:
            kept += without_labels(_take_scores(comment, note))
    return kept


def _take_scores(comment: str, note: Note) -> list[str]:
    named = labels_in([comment]).get("review", "").split(", ")

    def take(name: str, value: str) -> bool:
        if f"{name} {value}" not in named:
            return False
        named.remove(f"{name} {value}")
        note.scores[name] = value
        return True

    return without_pairs([comment], take)


def _rename_scores(move: WrittenMove, rename: Callable[[str], str]) -> None:
    names = filter(_SCORE_NAME.fullmatch, move.data)
    move.comments[:] = renamed_data(move.comments, {name: rename(name) for name in names})


def set_mark(move: WrittenMove, mark: str | None) -> None:
    """Give a move the author's mark, which no label then claims, even if a review gave the same."""
    move.mark = mark
    if "review-mark" in labels_in(move.comments):
        move.comments[:] = without_data(move.comments, ["review-mark"])


def remove_notes(line: Sequence[WrittenMove], first: int = 0) -> bool:
    """Remove the notes from a line, starting at index `first`. Returns whether there were any.

    The author's variations of that move stay reviewed, as they start from the position before it.
    """
    moves = [*line[first : first + 1], *all_moves(line[first + 1 :])]
    noted = [*filter(_has_label, moves)]
    for move in noted:
        take_note(move)
    return bool(noted)


def remove_whole_review(game: Game) -> None:
    for move in filter(_has_label, [*all_moves(game.moves)]):
        take_note(move)
    for comments in (game.comments, game.closing_comments):
        comments[:] = authors_comments(comments)


def summary_comment(text: str, moves: range) -> str:
    """Return one labelled comment of the summary of the moves with these numbers."""
    return labelled(f"{REVIEW_PREFIX} {text} [%review-moves {moves[0]}-{moves[-1]}]")


def summed_up_moves(comment: str) -> range:
    """Return the numbers of the moves that a comment sums up: none, unless it is a summary."""
    moves = labels_in([comment]).get("review-moves")
    if not moves or not is_review_comment(comment):
        return range(0)
    first, last = moves.split("-")
    return range(int(first), int(last) + 1)


def summaries_in(game: Game) -> set[range]:
    """Return the moves that each of the game's summaries covers."""
    return {*filter(None, map(summed_up_moves, [*game.comments, *game.closing_comments]))}


def drop_summaries(game: Game, covering: Collection[range]) -> None:
    for comments in (game.comments, game.closing_comments):
        comments[:] = [one for one in comments if summed_up_moves(one) not in covering]


def remove_summary(game: Game, unchanged_moves: int = 0) -> bool:
    """Keep the summaries true when the main line changes after its first `unchanged_moves`.

    One that covers a later move is removed, and the result says whether any was. A summary of what
    was the whole game now says which moves it covers.
    """
    outdated = [moves for moves in summaries_in(game) if moves[-1] > unchanged_moves]
    drop_summaries(game, outdated)
    seen = {range(0)}
    for index, comment in enumerate(game.closing_comments):
        moves = summed_up_moves(comment)
        stated = f"{REVIEW_PREFIX} moves {moves.start} to {moves.stop - 1}"
        if moves not in seen and not comment.startswith(stated):
            text = _without_checksum(comment).replace(REVIEW_PREFIX, f"{stated}.", 1)
            game.closing_comments[index] = labelled(text)
        seen.add(moves)
    return bool(outdated)


def move_review(game: Game, tree: Game) -> None:
    """Take the review off a game, and put it on a tree that has all the game's other moves.

    Both must be in the written form. A move that is scored already keeps its note. The closing
    comments go on the game's last move. The lessons are dropped, as they count on one main line.
    """
    last = _move_notes(game.moves, tree.moves)
    if last:
        summaries = filter(is_review_comment, game.closing_comments)
        last.comments.extend([one for one in summaries if one not in last.comments])


def _move_notes(line: Sequence[WrittenMove], tree: Sequence[WrittenMove]) -> WrittenMove | None:
    """Both lines start from the same position. Returns the tree's move for the last in `line`."""
    same = None
    for move in line:
        note = take_note(move)
        for variation in move.variations:
            _move_notes(variation.moves, tree)
        branches = [tree, *(variation.moves for variation in tree[0].variations)]
        same, *tree = next(branch for branch in branches if branch[0].route == move.route)
        if note.scores and not is_scored(same):
            add_note(same, note)
    return same
