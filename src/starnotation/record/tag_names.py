"""The tag names and `Termination` values that mean something, in any letter case."""

from collections.abc import Mapping

from starnotation.rules.board import COLOURS

RULE_TAGS = ("Seats", "Pieces", "Jumps", "TargetLock", "AntiBlocking", "MoveLimit")
CHECKED_TAGS = (*RULE_TAGS, "Setup", "Result", "Termination")
_KNOWN = {name.lower(): name for name in (*CHECKED_TAGS, *COLOURS)}

ON_BOARD = ("filled", "anti-blocking", "move-limit")
OFF_BOARD = ("resignation", "time", "forfeit", "agreement", "repetition", "adjudication")
SAYS_NOTHING = ("normal", "unterminated")
_PGN_ENDINGS = {"time forfeit": "time", "abandoned": "forfeit"}


def is_known(name: str) -> bool:
    return name.lower() in _KNOWN


def canonical(name: str) -> str:
    return _KNOWN.get(name.lower(), name)


def written_termination(value: str) -> str:
    words = " ".join(value.lower().split())
    return _PGN_ENDINGS.get(words, words)


def ended_off_board(tags: Mapping[str, str]) -> bool:
    """Whether these tags are a whole game by themselves, as a forfeit's are."""
    return "Result" in tags and written_termination(tags.get("Termination", "")) in OFF_BOARD
