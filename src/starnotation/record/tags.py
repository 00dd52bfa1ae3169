"""The tag names and `Termination` values that have a meaning, in any letter case."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, get_args

from starnotation.problems.wording import shortened
from starnotation.record.move_data import text_of_value
from starnotation.rules.board import COLOURS
from starnotation.rules.results import Ending
from starnotation.rules.ruleset import RULE_TAGS
from starnotation.spelling import fold
from starnotation.terminals import TAG_NAME

CHECKED_TAGS = (*RULE_TAGS, "Setup", "Result", "Termination")
_KNOWN = {name.lower(): name for name in (*CHECKED_TAGS, *COLOURS)}
# Older records may use these names for other purposes. So such a tag sets a rule only if it has a
# value that the rule allows. Otherwise it is an ordinary tag, and keeps its letter case.
NEWER_RULES = frozenset(name for name, rule in RULE_TAGS.items() if rule.added_later)

# The value of `Source` in every game that a match plays.
MATCH_SOURCE = "starnote match"

ON_BOARD: tuple[Ending, ...] = get_args(Ending)[:3]
OFF_BOARD: tuple[Ending, ...] = get_args(Ending)[3:]
# PGN values that are read as if there were no `Termination` tag.
UNSPECIFIED_ENDINGS = ("normal", "unterminated")
# PGN's value for a forfeit, and also for a game that was broken off and has no result.
ABANDONED = "abandoned"
_PGN_ENDINGS = {"time forfeit": "time", "rules infraction": "forfeit", "illegal move": "forfeit"}
# Patterns that recognise an ending in prose.
_ENDING_PATTERNS: dict[Ending, str] = {
    "resignation": r"resign|g[ai]ves? up|conced",
    "time": r"\b(?:on|of|no|by|ran) time|\btime[ d-]*(?:out|up|loss|forfeit"
    r"|ran|over|exp)|^\W*time\b|\bflag|\bclock",
    "forfeit": r"forfeit|illegal|abandon|disconnect|crash",
    "agreement": r"agree",
    "repetition": r"repetit|repeat",
    "adjudication": r"adjudicat",
}


@lru_cache(maxsize=256)
def is_tag_name(name: str) -> bool:
    """Full-width letters are refused, because they would be read back as ASCII."""
    return bool(re.fullmatch(TAG_NAME, name)) and not re.search("[\uff01-\uff5e]", name)


def checked_pair(name: str, value: object) -> tuple[str, str]:
    """Validate a caller's tag, and return it as it would be read back. Raises `ValueError`."""
    if not isinstance(name, str) or not is_tag_name(name):
        raise ValueError(f'"{shortened(str(name))}" is no tag name: that is one word')
    text = text_of_value(value, f"the value of {name}")
    if re.search("[\r\n\ud800-\udfff]", text):
        raise ValueError(f"the value of {name} must be one line of text")
    return canonical(name, text), text


def is_known(name: str) -> bool:
    return name.lower() in _KNOWN


def known_spelling(name: str) -> str:
    return _KNOWN.get(name.lower(), name)


@lru_cache(maxsize=256)
def rule_value(name: str, text: str) -> Any:
    """Parse a rule tag's value. Raises a `ValueError` that says what is allowed."""
    values = RULE_TAGS[name].values
    try:
        return values.checked(name, values.parse(fold(text).strip().lower()))
    except ValueError:
        message = f'{name} cannot be "{shortened(text)}": it is {values.description}'
        raise ValueError(message) from None


def is_rule(name: str, value: str) -> bool:
    """Whether this tag sets a rule, rather than being an ordinary tag."""
    if name in NEWER_RULES:
        try:
            rule_value(name, value)
        except ValueError:
            return False
    return name in RULE_TAGS


def canonical(name: str, value: str) -> str:
    """Return the name in the written form."""
    known = known_spelling(name)
    return name if known in NEWER_RULES and not is_rule(known, value) else known


def written_termination(value: str) -> str:
    words = " ".join(value.lower().split())
    return _PGN_ENDINGS.get(words, words)


def ending_mentioned_in(words: str) -> Ending | None:
    """Return the off-board ending that some prose mentions, if it mentions exactly one."""
    text = words.lower()
    found = [ending for ending, pattern in _ENDING_PATTERNS.items() if re.search(pattern, text)]
    return found[0] if len(found) == 1 or found == ["time", "forfeit"] else None


def ended_off_board(tags: Mapping[str, str]) -> bool:
    """Whether these tags describe a finished game even without moves, such as a forfeit."""
    return "Result" in tags and is_off_board(tags.get("Termination", ""))


def is_off_board(termination: str) -> bool:
    return written_termination(termination) in (*OFF_BOARD, ABANDONED)
