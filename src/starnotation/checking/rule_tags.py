"""Convert rule tags to a rule set, and a rule set to tags."""

from starnotation.problems.problem import Problem
from starnotation.record.game import Tag
from starnotation.record.tag_names import is_rule, rule_value
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS, Rules


def read_rules(tags: list[Tag]) -> tuple[Rules | None, list[Problem]]:
    """Return the rule set that these tags state, or None and the problems with them."""
    fields, problems, last = {}, [], None
    for tag in tags:
        if is_rule(tag.name, tag.value):
            last = tag if tag.name in ("Seats", "Pieces") else last
            try:
                fields[RULE_TAGS[tag.name].key] = rule_value(tag.name, tag.value)
            except ValueError as error:
                problems.append(Problem("bad-tag", str(error), tag.span))
    if problems:
        return None, problems
    try:
        return Rules(**fields) if fields else DEFAULT_RULES, []
    except ValueError as error:
        # Each value is allowed by itself, so Seats and Pieces conflict. Blame the later tag.
        assert last
        message = f"{error}: Pieces is 10, or 15 if no two seats are neighbours"
        return None, [Problem("bad-tag", message, last.span)]


def tags_for(rules: Rules) -> dict[str, str]:
    """Return the tags that a record needs for these rules: those that are not defaults."""
    return {
        name: rule.text_in(rules)
        for name, rule in RULE_TAGS.items()
        if getattr(rules, rule.key) != rule.default
    }
