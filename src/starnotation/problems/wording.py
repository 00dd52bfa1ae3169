"""Phrases and formatting that messages share."""

from collections.abc import Sequence
from typing import TypeVar

from starnotation.rules.outcome import Outcome

_ENDING_PHRASES = {
    "filled": "by filling the target",
    "time": "on time",
    "move-limit": "at the move limit",
}

Word = TypeVar("Word", bound=str)


def describe_outcome(outcome: Outcome) -> str:
    """Return a phrase such as `Blue wins by anti-blocking` or `drawn at the move limit`."""
    how = _ENDING_PHRASES.get(outcome.ending, f"by {outcome.ending}")
    return f"{outcome.winner} wins {how}" if outcome.winner else f"drawn {how}"


def rule_hint(outcome: Outcome) -> str:
    """Return a clause that names the tag to turn this ending off, or "" if there is none."""
    return {
        "anti-blocking": '; add [AntiBlocking "off"] if you played without that rule',
        "move-limit": '; add [MoveLimit "none"] if you played with no limit',
    }.get(outcome.ending, "")


def listed(words: Sequence[str], last: str = "or") -> str:
    """Join words as in `a, b or c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    """Return a count with its noun, as in `1 move` or `1,200 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int = 40) -> str:
    """Truncate text from a record to fit in a message."""
    return text if len(text) <= most else text[: most - 3] + "..."


def one_of(given: str, allowed: Sequence[Word]) -> Word:
    """Return the allowed word that matches, ignoring letter case. Raises `ValueError`."""
    for word in allowed:
        if word.lower() == str(given).lower():
            return word
    raise ValueError(f'"{shortened(str(given))}" is not {listed(allowed)}')
