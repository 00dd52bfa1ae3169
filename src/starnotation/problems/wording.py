"""The words that messages share."""

from collections.abc import Sequence
from typing import TypeVar

from starnotation.rules.outcome import Outcome

_HOW = {
    "filled": "by filling the target",
    "time": "on time",
    "move-limit": "at the move limit",
}

Word = TypeVar("Word", bound=str)


def describe_outcome(outcome: Outcome) -> str:
    """`Blue wins by anti-blocking`, `drawn at the move limit`."""
    how = _HOW.get(outcome.ending, f"by {outcome.ending}")
    return f"{outcome.winner} wins {how}" if outcome.winner else f"drawn {how}"


def rule_hint(outcome: Outcome) -> str:
    """The clause that names the tag, if this ending comes from a rule that a tag turns off."""
    return {
        "anti-blocking": '; add [AntiBlocking "off"] if you played without that rule',
        "move-limit": '; add [MoveLimit "none"] if you played with no limit',
    }.get(outcome.ending, "")


def listed(words: Sequence[str], last: str = "or") -> str:
    """`a, b or c`."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    """`1 move`, `1,200 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int = 40) -> str:
    """Text from a record, cut to fit in a message."""
    return text if len(text) <= most else text[: most - 3] + "..."


def one_of(given: str, allowed: Sequence[Word]) -> Word:
    """The word that was meant, in any letter case. Raises `ValueError`."""
    for word in allowed:
        if word.lower() == str(given).lower():
            return word
    raise ValueError(f'"{shortened(str(given))}" is not {listed(allowed)}')
