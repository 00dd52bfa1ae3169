"""Rule tags to a rule set and back."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from starnotation.notation.spelling import fold
from starnotation.problems.problem import Problem
from starnotation.problems.wording import listed, shortened
from starnotation.record.game import Tag
from starnotation.record.tag_names import is_rule
from starnotation.rules.board import COLOURS
from starnotation.rules.ruleset import DEFAULT_RULES, MOST_MOVES, Rules


class RuleTag(NamedTuple):
    field: str
    allowed: str
    read: Callable[[str], Any]  # from lower case; raises KeyError or ValueError
    write: Callable[[Any], str]


def _read_limit(value: str) -> int | None:
    if value != "none" and not re.fullmatch(r"[0-9]{1,9}", value):
        raise ValueError(value)
    return None if value == "none" else int(value)


def _switch(field: str) -> RuleTag:
    read = {"on": True, "off": False}.__getitem__
    return RuleTag(field, "on or off", read, lambda on: "on" if on else "off")


RULE_TAGS = {
    "Seats": RuleTag(
        "seats",
        f"two to six different ones of {listed(COLOURS, 'and')}, in turn order",
        lambda value: tuple(value.replace(",", " ").title().split()),
        " ".join,
    ),
    "Pieces": RuleTag("pieces", "10 or 15", {"10": 10, "15": 15}.__getitem__, str),
    "Jumps": RuleTag("jumps", "short or long", str, str),
    "TargetLock": _switch("target_lock"),
    "AntiBlocking": _switch("anti_blocking"),
    "MoveLimit": RuleTag(
        "move_limit",
        f"a whole number from 1 to {MOST_MOVES}, or none",
        _read_limit,
        lambda limit: str(limit).lower(),
    ),
    "Passes": RuleTag("passes", "forced or free", str, str),
}


@lru_cache(maxsize=256)
def read_rule(name: str, value: str) -> Any:
    """The value of one rule tag, as `Rules` holds it. Raises `ValueError` with what is allowed."""
    rule = RULE_TAGS[name]
    try:
        meaning = rule.read(fold(value).strip().lower())
        replace(DEFAULT_RULES, **{rule.field: meaning})
    except (KeyError, ValueError):
        raise ValueError(f'{name} cannot be "{shortened(value)}": it is {rule.allowed}') from None
    return meaning


def read_rules(tags: list[Tag]) -> tuple[Rules | None, list[Problem]]:
    """The rule set that these tags give, or None and the reasons."""
    fields, problems, last = {}, [], None
    for tag in tags:
        if is_rule(tag.name, tag.value):
            last = tag if tag.name in ("Seats", "Pieces") else last
            try:
                fields[RULE_TAGS[tag.name].field] = read_rule(tag.name, tag.value)
            except ValueError as error:
                problems.append(Problem("bad-tag", str(error), tag.span))
    if problems:
        return None, problems
    try:
        return Rules(**fields) if fields else DEFAULT_RULES, []
    except ValueError as error:
        assert last
        message = f"{error}: Pieces is 10, or 15 if no two seats are neighbours"
        return None, [Problem("bad-tag", message, last.span)]


def tags_for(rules: Rules) -> dict[str, str]:
    """The tags that a record needs for these rules: those that differ from the defaults."""
    return {
        name: rule.write(getattr(rules, rule.field))
        for name, rule in RULE_TAGS.items()
        if getattr(rules, rule.field) != getattr(DEFAULT_RULES, rule.field)
    }
