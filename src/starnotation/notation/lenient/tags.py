"""Tags as people and spreadsheets write them: with curly, doubled or unescaped quotes."""

import re
from typing import NamedTuple

from starnotation.notation.escapes import read_tag_value
from starnotation.notation.patterns import ANY_QUOTE, BEFORE_TAG_VALUE, TAG_START, lazy
from starnotation.notation.spelling import tag_in
from starnotation.notation.terminals import BLANK, TAG

_CLOSING = rf"{BLANK}*\]"
_STRICT = lazy(TAG)
_CURLY = lazy(rf'{TAG_START}((?:\\.|[^"\\\n]){{0,4096}}?){ANY_QUOTE}{_CLOSING}')
_DOUBLED = lazy(rf'{BEFORE_TAG_VALUE}""((?:\\""|\\[^"\n]|[^\\\n]){{0,4096}}?)""{_CLOSING}')
_WHOLE_LINE = lazy(rf"{TAG_START}(.*){ANY_QUOTE}{_CLOSING}(?=[ \t,;]*$)", re.MULTILINE)
_ANOTHER_TAG = lazy(rf'["”\]][ \t,;]*{TAG_START}')
_BETWEEN = lazy(r'[ \t,;"]*')


class FoundTag(NamedTuple):
    name: str
    value: str
    end: int
    is_strict: bool  # whether the grammar reads the folded text as it stands

    def blanked(self, length: int) -> str:
        """A strict tag of this name and that length, with an empty value."""
        return f'[{self.name}""'.ljust(length - 1) + "]"


def find_tag(
    typed: str, folded: str, start: int, *, opens_line: bool, in_cell: bool = False
) -> FoundTag | None:
    """The tag at `start`. Its value may have unescaped quotes only if it is alone on its line."""
    if in_cell and (found := _DOUBLED.match(folded, start)):
        value = typed[slice(*found.span(2))].replace('""', '"')
        return FoundTag(found[1], read_tag_value(value), found.end(), False)
    if found := _STRICT.match(typed, start):
        return FoundTag(*tag_in(found[0]), found.end(), folded.startswith(found[0], start))
    found = _CURLY.match(folded, start) or (opens_line and _WHOLE_LINE.match(folded, start)) or None
    if not found or _ANOTHER_TAG.search(found[2]):
        return None
    return FoundTag(found[1], read_tag_value(typed[slice(*found.span(2))]), found.end(), False)


def tags_on_line(typed: str, folded: str, start: int) -> tuple[list[FoundTag], bool]:
    """The tags at the start of the line at `start`, and whether the line holds nothing else."""
    tags: list[FoundTag] = []
    while gap := _BETWEEN.match(folded, start):
        start = gap.end()
        tag = find_tag(typed, folded, start, opens_line=not tags, in_cell='"' in gap[0])
        if not tag:
            break
        tags.append(tag)
        start = tag.end
    return tags, bool(tags) and folded[start : start + 1] in ("", "\n")
