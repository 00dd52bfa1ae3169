"""How endings are put into words."""

from starnotation.rules.outcome import Outcome

_HOW = {
    "filled": "by filling the target",
    "time": "on time",
    "move-limit": "at the move limit",
}


def outcome_words(outcome: Outcome) -> str:
    """`Blue wins by anti-blocking`, `drawn at the move limit`."""
    how = _HOW.get(outcome.ending, f"by {outcome.ending}")
    return f"{outcome.winner} wins {how}" if outcome.winner else f"drawn {how}"


def rule_hint(outcome: Outcome) -> str:
    """The clause that names the tag, if this ending comes from a rule that a tag turns off."""
    return {
        "anti-blocking": '; add [AntiBlocking "off"] if you played without that rule',
        "move-limit": '; add [MoveLimit "none"] if you played with no limit',
    }.get(outcome.ending, "")
