"""Finding tags as people and spreadsheets write them."""

import re
from typing import NamedTuple

from starnotation.notation.escapes import read_tag_value
from starnotation.notation.terminals import BLANK, TAG_NAME, TAG_VALUE

_OPENING = rf"\[{BLANK}*({TAG_NAME}){BLANK}*"
_CLOSING = rf"{BLANK}*\]"
_QUOTE = '["“”„‘’«»]'
TAG_START = _OPENING + _QUOTE

# A tag as the grammar has it: its name, and its value with the quotes.
REGULAR_TAG = re.compile(f"{_OPENING}({TAG_VALUE}){_CLOSING}")
_CURLY = re.compile(rf'{_OPENING}{_QUOTE}((?:\\.|[^"\\\n]){{0,4096}}?){_QUOTE}{_CLOSING}')
_DOUBLED = re.compile(rf'{_OPENING}""((?:\\""|\\[^"\n]|[^\\\n]){{0,4096}}?)""{_CLOSING}')
_WHOLE_LINE = re.compile(rf"{_OPENING}{_QUOTE}(.*){_QUOTE}{_CLOSING}(?=[ \t,;]*$)", re.MULTILINE)
_ANOTHER_TAG = re.compile(rf'["”\]][ \t,;]*{TAG_START}')
_BETWEEN = re.compile(r'[ \t,;"]*')


class FoundTag(NamedTuple):
    name: str
    value: str
    end: int
    is_regular: bool  # the grammar reads it as it stands


def find_tag(
    typed: str, folded: str, start: int, *, opens_line: bool, in_cell: bool = False
) -> FoundTag | None:
    """The tag at `start`. Bare quotes in its value are read only if it has the line to itself."""
    if in_cell and (found := _DOUBLED.match(folded, start)):
        value = typed[slice(*found.span(2))].replace('""', '"')
        return FoundTag(found[1], read_tag_value(value), found.end(), False)
    if found := REGULAR_TAG.match(typed, start):
        is_regular = typed is folded or folded.startswith(found[0], start)
        name = folded[slice(*found.span(1))]
        return FoundTag(name, read_tag_value(found[2][1:-1]), found.end(), is_regular)
    found = _CURLY.match(folded, start) or (opens_line and _WHOLE_LINE.match(folded, start)) or None
    if not found or _ANOTHER_TAG.search(found[2]):
        return None
    return FoundTag(found[1], read_tag_value(typed[slice(*found.span(2))]), found.end(), False)


def tags_on_line(typed: str, folded: str, start: int) -> tuple[list[FoundTag], bool]:
    """The tags that open the line at `start`, and whether they are all that it holds."""
    tags: list[FoundTag] = []
    while gap := _BETWEEN.match(folded, start):
        start = gap.end()
        tag = find_tag(typed, folded, start, opens_line=not tags, in_cell='"' in gap[0])
        if not tag:
            break
        tags.append(tag)
        start = tag.end
    return tags, bool(tags) and folded[start : start + 1] in ("", "\n")
