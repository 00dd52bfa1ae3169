"""Candidates in lines of text: a log with moves among other lines, or a table."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from starnotation.formats.move_lists.candidates import (
    Candidate,
    Item,
    Number,
    Row,
    column_candidates,
    flat_candidates,
    whole_number,
)
from starnotation.rules import board

_NOISE = re.compile(
    r"\x1b\[[0-9;]*m|"
    r"\b[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}(?![0-9])|\b[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}\b"
    r"|(?<![0-9])[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+|,[0-9]{3}(?![0-9,]))?(?:[+-][0-9]{2}:?00)?"
)
_NUMBER = re.compile(
    r"(?a)(?:(?<![\w.)\]])-|(?<![\w.])|(?<=[0-9]x)|(?<=[0-9]to))[0-9]+(?:\.[0-9]+)?(?![0-9])"
)
_HOLE_NAME = re.compile(r"(?i)(?<![a-wyz])[a-y][0-9]{1,2}(?![0-9])")
_WORD = re.compile(r"[^\W\d_]{2,}")
# What may stand between two numbers of one hole, and between two holes of one move.
_LABEL = r'(?:"?[a-z]{1,6}"? ?[=:] ?)?'
_WITHIN = re.compile(rf"(?i) ?[,;/:]? *{_LABEL}")
_BETWEEN = re.compile(
    r"(?i)[)\]}]? *(?:(?P<arrow>-{1,2}>|={1,2}>|→|>{1,2})|(?P<dash>-|x)"
    r'|[,;]? *"?(?P<to>to|dst|dest|end|target)\w*"? *[=:]? *(?:[a-z]+ ?)?)'
    rf" *[(\[{{]?{_LABEL}|(?P<list>[)\]] *[,;]? *[(\[])|(?P<comma>, ?| )"
)
_CELL = re.compile(r'(?:"[^"]*"|[^",;\t|])*[",;\t|]?')
_RESULTS = ("1-0", "0-1", "1/2-1/2")


class Line(NamedTuple):
    """`text` has its dates, times and colour codes blanked, and stands at `start` in the file."""

    text: str
    start: int
    numbers: list[Number]

    @classmethod
    def of(cls, typed: str, start: int, by_name: bool = False) -> "Line":
        text = _NOISE.sub(lambda noise: " " * len(noise[0]), typed)
        pattern, value = (_HOLE_NAME, _named) if by_name else (_NUMBER, whole_number)
        found = pattern.finditer(text)
        return cls(
            text, start, [Number(value(n[0]), start + n.start(), start + n.end()) for n in found]
        )

    def between(self, one: Number, other: Number) -> str:
        return self.text[one.end - self.start : other.start - self.start]


def _named(name: str) -> int | None:
    return board.NUMBERS.get(name.lower())


def lines_of(text: str, by_name: bool = False) -> list[Line]:
    """The lines that have numbers or, `by_name`, the names of holes."""
    lines = (Line.of(found[0], found.start(), by_name) for found in re.finditer(".+", text))
    return [line for line in lines if line.numbers]


def line_candidates(lines: list[Line]) -> Iterator[Candidate]:
    yield from chain_candidates([lines])
    for skipped in (0, 1):  # a line may be a whole round, after its number
        yield from flat_candidates(
            [[number for line in lines for number in line.numbers[skipped:]]]
        )
    for group in _groups(lines):
        for skipped in range(3):  # a move number and a player may come before a whole route
            yield Candidate(partial(_whole_lines, group, skipped))
        yield from column_candidates([[dict(enumerate(line.numbers)) for line in group]])
        yield from column_candidates([[_from_the_right(line) for line in group]])
    yield from column_candidates([list(_cells(lines))])


def chain_candidates(games: Sequence[Sequence[Line]]) -> Iterator[Candidate]:
    """Holes joined by arrows, dashes or words, sorted by what joins them and by their lines."""
    for size in (1, 2, 3):
        found = [[(line, list(_chains(line, size))) for line in lines] for lines in games]
        links = {link for game in found for _, chains in game for link, _ in chains}
        for wanted in (*({link} for link in sorted(links)), links - {"comma"}):
            having = [line for line, chains in found[0] if any(c[0] in wanted for c in chains)]
            for word in (None, *_common_words(having)) if having else ():
                for pick in (slice(None), slice(1), slice(-1, None)):
                    yield Candidate(partial(_picked, found, wanted, word, pick), (size,))


def _picked(
    games: Sequence[Sequence[tuple[Line, list[tuple[str, Item]]]]],
    links: set[str],
    word: str | None,
    pick: slice,
) -> Iterator[Iterator[Item]]:
    for game in games:
        yield (
            item
            for line, chains in game
            if word is None or word in line.text
            for item in [item for link, item in chains if link in links][pick]
        )


def _chains(line: Line, size: int) -> Iterator[tuple[str, Item]]:
    numbers = line.numbers
    gaps = [line.between(*pair) for pair in pairwise(numbers)]
    joins = [len(gap) < 24 and _BETWEEN.fullmatch(gap) for gap in gaps]
    links = [join.lastgroup if join else None for join in joins]

    def is_hole(at: int) -> bool:
        return at + size <= len(numbers) and all(map(_WITHIN.fullmatch, gaps[at : at + size - 1]))

    for link in sorted(set(filter(None, links))):
        at = 0
        while at < len(numbers):
            end = at + size
            while is_hole(at) and is_hole(end) and links[end - 1] == link:
                end += size
            if end > at + size:
                yield link, Item.of(numbers[at:end])
            at = end if end > at + size else at + 1


def _common_words(lines: Sequence[Line]) -> list[str]:
    """Words that most of these lines have, but not all: they may set the moves apart."""
    counts = Counter(word for line in lines for word in dict.fromkeys(_WORD.findall(line.text)))
    return [word for word, count in counts.most_common(12) if len(lines) / 4 < count < len(lines)][
        :6
    ]


def _groups(lines: list[Line]) -> list[list[Line]]:
    """All the lines, and the commonest kinds of line."""
    by_count: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        by_count[len(line.numbers)].append(line)
    alike = sorted(by_count.values(), key=len, reverse=True)[:3]
    worded = [[line for line in lines if word in line.text] for word in _common_words(lines)]
    wordless = [line for line in lines if len(line.numbers) > 1 and not _WORD.search(line.text)]
    groups = {tuple(line.start for line in g): g for g in (lines, *alike, *worded, wordless) if g}
    return list(groups.values())


def _whole_lines(lines: list[Line], skipped: int) -> list[Iterator[Item]]:
    return [(Item.of(line.numbers[skipped:] or line.numbers) for line in lines)]


def _from_the_right(line: Line) -> Row:
    return dict(enumerate(line.numbers[-8:], -len(line.numbers[-8:])))


def _cells(lines: Iterable[Line]) -> Iterator[Row]:
    """Rows keyed by cell, so that an empty cell or a name with digits shifts nothing."""
    for line in lines:
        ends = [line.start + cell.end() for cell in _CELL.finditer(line.text[:2000])]
        row: Row = {}
        seen: Counter[int] = Counter()
        for number in line.numbers[:60]:
            cell = sum(end <= number.start for end in ends)
            row[cell, seen[cell]] = number
            seen[cell] += 1
        yield row


def unread_look_alikes(lines: list[Line], items: list[Item]) -> list[Item]:
    """Lines that start as the moves' lines do, yet gave no move: damaged ones, most likely."""
    starts = [line.start for line in lines]
    used: dict[int, str] = {}
    for item in items:
        index = bisect_right(starts, item.start) - 1
        used.setdefault(index, _skeleton(lines[index].text[: item.start - starts[index]]) + "0")
    # An opening with no word in it says little, so it counts only among the moves and after them.
    worded = tuple({opening for opening in used.values() if _WORD.search(opening)})
    bare, first, missed = tuple(set(used.values())), min(used), []
    for index, line in enumerate(lines):
        skeleton = "" if index in used or line.text.strip() in _RESULTS else _skeleton(line.text)
        is_bare = index > first and not _WORD.search(skeleton.replace("to", ""))
        if skeleton.startswith(bare if is_bare else worded):
            missed.append(Item((), line.start, line.start + len(line.text)))
    return missed


def _skeleton(text: str) -> str:
    return re.sub(r"-?[0-9]+(?:\.[0-9]+)?", "0", text).replace(" ", "")
