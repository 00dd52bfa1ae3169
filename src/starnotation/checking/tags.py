"""Check a game's tags, and find the rules and the position that it starts from."""

import re
from functools import lru_cache

from starnotation.problems.problem import Problem
from starnotation.problems.wording import listed, shortened
from starnotation.record import tags as tag_names
from starnotation.record.game import Tag
from starnotation.record.tags import is_rule, rule_value
from starnotation.rules import results
from starnotation.rules.board import COLOURS, Seat
from starnotation.rules.position import Position, read_setup, setup_parts
from starnotation.rules.results import describe_outcome, rule_hint
from starnotation.rules.ruleset import DEFAULT_RULES, RULE_TAGS, Rules
from starnotation.spelling import DRAW, fold, write_tag_value, written_result

# The start of a `Puzzle` tag that asks for a win on the board.
FINISH_TASK = re.compile(
    r"(finish in (?P<length>[1-9][0-9]?)\b( moves?)?|shortest finish)\.?", re.IGNORECASE
)


def puzzle_tag(tags: list[Tag]) -> Tag | None:
    return next((tag for tag in tags if tag.name.lower() == "puzzle"), None)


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


_cached_start = lru_cache(maxsize=64)(Position.start)


def check_tags(tags: list[Tag]) -> tuple[Position | None, list[Problem]]:
    """Return the start position, or None if the tags do not determine it, and any problems."""
    first: dict[str, Tag] = {}
    problems, is_ambiguous = [], False
    for tag in tags:
        earlier = first.get(tag.name)
        if earlier:
            message = f"the tag {tag.name} is given twice; the first is on line {earlier.span.line}"
            problems.append(Problem("bad-tag", message, tag.span))
            sets_rule = is_rule(tag.name, tag.value) or is_rule(tag.name, earlier.value)
            sets_start = sets_rule or tag.name == "Setup"
            is_ambiguous = is_ambiguous or (sets_start and tag.value != earlier.value)
            continue
        first[tag.name] = tag
        problem = _problem_with(tag)
        if problem:
            problems.append(problem)
    rules, rule_problems = read_rules(list(first.values()))
    problems += rule_problems
    if rules is None or is_ambiguous:
        return None, problems
    problems += filter(None, (_unseated_player(tag, rules.seats) for tag in first.values()))
    if "Setup" not in first:
        if rules.pieces == "any":
            message = 'Pieces "any" needs a Setup tag, as in [Setup "Blue: m3 n4 p6"]'
            return None, [*problems, Problem("bad-tag", message, first["Pieces"].span)]
        return _cached_start(rules), problems
    try:
        start = read_setup(first["Setup"].value, rules)
        outcome = start.outcome
        if outcome:
            raise ValueError(f"its game is over: {describe_outcome(outcome)}{rule_hint(outcome)}")
    except ValueError as error:
        message = f"this is no position to start from: {error}"
        return None, [*problems, Problem("bad-setup", message, first["Setup"].span)]
    return start, problems


def written_value(name: str, value: str) -> str:
    """Return a tag's value in the written form. Raises `ValueError` if it is not allowed."""
    if is_rule(name, value):
        return RULE_TAGS[name].values.text(rule_value(name, value))
    if name == "Setup":
        parts = setup_parts(value).items()
        return "; ".join(f"{label}: {' '.join(words)}" for label, words in parts)
    if name == "Result":
        written = written_result(value)
        if written in ("", DRAW) or results.is_possible(written):
            return written
        allowed = "1-0, 0-1, 1/2-1/2 or *, with a score for each seat"
    elif name == "Termination":
        endings = (*tag_names.ON_BOARD, *tag_names.OFF_BOARD)
        written = tag_names.written_termination(fold(value))
        if written in (*endings, *tag_names.UNSPECIFIED_ENDINGS, tag_names.ABANDONED):
            return written
        allowed = listed(endings)
    else:
        return value
    raise ValueError(f'{name} cannot be "{shortened(value)}": it is {allowed}')


def same_value(name: str, value: str, written: str) -> bool:
    """Whether a tag's value, in the written form, is `written`."""
    try:
        return written_value(name, value) == written
    except ValueError:
        return False


def checked_tag(name: str, value: object) -> tuple[str, str]:
    """Validate a caller's tag, and return it in the written form. Raises `ValueError`."""
    name, text = tag_names.checked_pair(name, value)
    return name, written_value(name, text)


def _problem_with(tag: Tag) -> Problem | None:
    if tag.name in ("Result", "Termination"):
        try:
            written_value(tag.name, tag.value)
        except ValueError as error:
            ending = tag.name == "Termination" and tag_names.ending_mentioned_in(tag.value)
            fix = f'[Termination "{ending}"]' if ending else None
            return Problem("bad-tag", str(error), tag.span, fix)
        return None
    known = tag_names.known_spelling(tag.name)
    if known in tag_names.NEWER_RULES:
        return _problem_with_newer_rule(tag, known)
    meant = intended_tag_name(tag.name)
    if meant:
        message = f"the tag {tag.name} has no meaning, and is one typo away from {meant}"
        value = write_tag_value(tag.value)
        return Problem("unknown-tag", message, tag.span, f'[{meant} "{value}"]')
    return None


def _problem_with_newer_rule(tag: Tag, known: str) -> Problem | None:
    if not is_rule(known, tag.value):
        values = RULE_TAGS[known].values.description
        message = f'{known} is {values}; with "{shortened(tag.value)}" it has no meaning'
    elif tag.name != known:
        message = f"the tag {tag.name} has no meaning, as the game also has the tag {known}"
    else:
        return None
    return Problem("unknown-tag", message, tag.span)


def _unseated_player(tag: Tag, seats: tuple[Seat, ...]) -> Problem | None:
    """Warn of a player tag for a colour that is not in the game, such as chess's `Black`."""
    name = "Black" if tag.name.lower() == "black" else tag.name
    if name in seats or name not in (*COLOURS, "Black"):
        return None
    message = f"the tag {tag.name} names no player, as the seats are {listed(seats, 'and')}"
    meant = {"White": seats[0], "Black": seats[-1]}.get(name) if "White" not in seats else None
    fix = f'[{meant} "{write_tag_value(tag.value)}"]' if meant and len(seats) == 2 else None
    return Problem("unknown-tag", message, tag.span, fix)


@lru_cache(maxsize=256)
def intended_tag_name(name: str) -> str | None:
    """Return the known tag name that is one typo away from this one, if there is one."""
    near = (
        known for known in tag_names.CHECKED_TAGS if is_one_typo_apart(name.lower(), known.lower())
    )
    return next(near, None)


def is_one_typo_apart(one: str, other: str) -> bool:
    """Whether a character added, dropped, changed or swapped turns one into the other."""
    if one == other:
        return False
    while one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one[1:] in (other, other[1:]) or one == other[1:] or is_swap
