"""Compile a lexer's regular expressions into a table with one lookup for each ASCII character.

The table gives the same answer as Python's `re`, or no answer, and then the lexer asks `re`. It has
none for syntax that is not handled here, such as flags and backreferences, so a grammar may use
any syntax at some cost in speed.

A state is the list of ways in which a token could still match, called threads, in the order in
which `re` would try them. A thread is conditional until its lookaheads have been decided.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, product
from typing import Any, NamedTuple

from lark.utils import sre_parse  # type: ignore[attr-defined]

# The lexer trusts the table for at most this many characters, so a higher bound on a repeat
# is the same as no bound.
LONGEST_TOKEN = 400
# How far the table may read past the end of a token, such as over the spaces after a move.
_LONGEST_OVERSHOOT = 6
# A cell of the table has two bytes, and must be able to hold the index of any other.
_MOST_CELLS = 1 << 16
_ASCII = frozenset(map(chr, range(128)))
_CATEGORIES: dict[str, Callable[[str], bool]] = {
    "DIGIT": str.isdigit,
    "SPACE": str.isspace,
    "WORD": lambda character: character.isalnum() or character == "_",
}

# A node is a tuple that starts with its type; see `_node`.
Nodes = tuple[tuple[Any, ...], ...]
_UNSUPPORTED = ("unsupported",)


class Lookahead(NamedTuple):
    must_match: bool
    threads: "tuple[Thread, ...]"


class Thread(NamedTuple):
    """One way in which a token could still match.

    `rest` is the part of its pattern that is left. `overshoot` counts the characters read past the
    end of the token, such as those that a lookahead needed.
    """

    kind: int
    rest: Nodes
    lookaheads: frozenset[Lookahead] = frozenset()
    overshoot: int = 0

    @property
    def has_matched(self) -> bool:
        return not self.rest and not self.lookaheads


class Match(NamedTuple):
    kind: int
    overshoot: int


State = tuple[Thread, ...]
# None means that the table has no answer.
Entry = State | Match | None


class Automaton(NamedTuple):
    """`table` is rows of cells, end to end. A cell refers to a row by the index of its first cell.

    A state's row has a cell for each class of characters, and a last one for all the others. The
    rows from `first_match` on are answers: a kind of token and an overshoot. A kind past the last
    pattern means "no answer". `starts` has the first row after a character of each class, after
    any other character, and at the start of a text.
    """

    classes: list[str]
    starts: list[int]
    table: list[int]
    first_match: int


class _Unsupported(Exception):
    """The outcome depends on syntax that the table cannot express."""


def build(patterns: list[str]) -> Automaton:
    """The table for a lexer that takes the first of these patterns that matches."""
    sets: set[frozenset[str]] = set()
    threads = [
        Thread(kind, _nodes(sre_parse.parse(pattern), sets))
        for kind, pattern in enumerate(patterns)
    ]
    classes: dict[tuple[bool, ...], str] = {}
    for character in sorted(_ASCII):
        membership = tuple(character in one for one in sets)
        classes[membership] = classes.get(membership, "") + character
    examples = [characters[0] for characters in classes.values()]

    starts = [_entry(_expand(threads, previous)) for previous in [*examples, ""]]
    starts.insert(-1, None)
    width = len(examples) + 1
    rows: dict[Entry, list[Entry]] = {}
    entries = list(dict.fromkeys([None, *starts]))
    seen = set(entries)
    for entry in entries:
        if entry is not None and not isinstance(entry, Match):
            rows[entry] = [_entry(_advance(entry, character)) for character in examples] + [None]
            for following in rows[entry]:
                if following not in seen and len(entries) < _MOST_CELLS // width:
                    seen.add(following)
                    entries.append(following)

    matches = [entry for entry in entries if isinstance(entry, Match)]
    first_match = len(rows) * width
    indexes = dict(zip(rows, count(0, width)))
    indexes.update(zip([*matches, None], count(first_match, 2)))

    def cells(row: list[Entry]) -> list[int]:
        return [indexes.get(entry, indexes[None]) for entry in row]

    table = [*chain(*map(cells, rows.values()), *matches), len(patterns), 0]
    return Automaton(list(classes.values()), cells(starts), table, first_match)


def safe_followers(automaton: Automaton, pattern: str, kinds: list[int]) -> set[tuple[int, ...]]:
    """Find before which two characters a pattern can stand in for the table.

    Returns the pairs of classes before which every text that the pattern matches is one whole
    token of one of these kinds, whichever ASCII character comes before it.
    """
    classes, starts, table, first_match = automaton
    threads = frozenset(_expand([Thread(0, _nodes(sre_parse.parse(pattern), set()))], ""))
    reached = [(threads, row) for row in {*starts[:-2], starts[-1]}]
    for threads, row in reached:
        for column, characters in enumerate(classes):
            for character in characters:
                following = frozenset(_advance([one for one in threads if one.rest], character))
                if following and row >= first_match:
                    return set()
                if following and (following, table[row + column]) not in reached:
                    reached.append((following, table[row + column]))
    ends = {row for threads, row in reached if any(one.has_matched for one in threads)}

    def is_whole_token(row: int, followers: tuple[int, ...]) -> bool:
        read = 0
        while row < first_match and read < len(followers):
            row, read = table[row + followers[read]], read + 1
        return row >= first_match and table[row] in kinds and table[row + 1] == read

    pairs = product(range(len(classes) + 1), repeat=2)
    return {pair for pair in pairs if all(is_whole_token(row, pair) for row in ends)}


def _entry(threads: Iterable[Thread]) -> Entry:
    try:
        state = _until_a_match(threads)
    except _Unsupported:
        return None
    if state and state[0].has_matched:
        return Match(state[0].kind, state[0].overshoot)
    return state or None


def _until_a_match(threads: Iterable[Thread]) -> State:
    """Drop repeated threads, and those that `re` would never try because an earlier one matches."""
    kept: dict[Thread, None] = {}
    for thread in threads:
        kept[thread] = None
        if thread.has_matched:
            break
    return tuple(kept)


def _advance(threads: Iterable[Thread], character: str) -> Iterator[Thread]:
    """The threads that survive one more character."""
    for kind, rest, lookaheads, overshoot in threads:
        if rest and character not in rest[0][1]:
            continue
        advanced = [
            Lookahead(one.must_match, _until_a_match(_advance(one.threads, character)))
            for one in lookaheads
        ]
        if (undecided := _undecided(advanced)) is None:
            continue
        if overshoot >= _LONGEST_OVERSHOOT:
            raise _Unsupported
        yield from _expand([Thread(kind, rest[1:], undecided, overshoot + (not rest))], character)


def _undecided(lookaheads: Iterable[Lookahead]) -> frozenset[Lookahead] | None:
    """The lookaheads that are still open, or None if one has failed."""
    undecided = set()
    for lookahead in lookaheads:
        has_matched = any(thread.has_matched for thread in lookahead.threads)
        if lookahead.threads and not has_matched:
            undecided.add(lookahead)
        elif has_matched != lookahead.must_match:
            return None
    return frozenset(undecided)


def _expand(threads: Iterable[Thread], previous: str) -> Iterator[Thread]:
    """Follow each thread until it is finished or needs a character. `previous` was read last."""
    for thread in threads:
        rest = thread.rest[1:]
        match thread.rest[:1]:
            case () | [("set", _)]:
                yield thread
            case [("choice", choices)]:
                yield from _expand([thread._replace(rest=one + rest) for one in choices], previous)
            case [("repeat", least, most, is_greedy, body)]:
                again = ("repeat", max(least - 1, 0), most and most - 1, is_greedy, body)
                more = body if most == 1 else (*body, again)
                choices = (more,) if least else (more, ()) if is_greedy else ((), more)
                yield from _expand([thread._replace(rest=(("choice", choices), *rest))], previous)
            case [("ahead", must_match, body)]:
                added = Lookahead(must_match, _until_a_match(_expand([Thread(0, body)], previous)))
                if (undecided := _undecided([*thread.lookaheads, added])) is not None:
                    yield from _expand([Thread(thread.kind, rest, undecided)], previous)
            case [("behind", must_match, characters)]:
                if (previous in characters) == must_match:
                    yield from _expand([thread._replace(rest=rest)], previous)
            case _:
                raise _Unsupported


def _nodes(parsed: Any, sets: set[frozenset[str]]) -> Nodes:
    """Convert the output of Python's regex parser. Each set of characters is added to `sets`."""
    return tuple(_node(str(operator), argument, sets) for operator, argument in parsed)


def _node(operator: str, argument: Any, sets: set[frozenset[str]]) -> tuple[Any, ...]:
    match operator, argument:
        case (("LITERAL" | "NOT_LITERAL" | "ANY" | "IN"), _):
            sets.add(characters := _characters(operator, argument))
            return "set", characters
        case "BRANCH", (_, choices):
            return "choice", tuple(_nodes(choice, sets) for choice in choices)
        case "SUBPATTERN", (_, 0, 0, body):  # a group that changes no flag
            return "choice", (_nodes(body, sets),)
        case (("MAX_REPEAT" | "MIN_REPEAT"), (least, most, body)) if most and body.getwidth()[0]:
            bound = None if most > LONGEST_TOKEN else most
            return "repeat", least, bound, operator == "MAX_REPEAT", _nodes(body, sets)
        case (("ASSERT" | "ASSERT_NOT"), (direction, body)):
            nodes = _nodes(body, sets)
            if direction > 0:
                return "ahead", operator == "ASSERT", nodes
            if len(nodes) == 1 and nodes[0][0] == "set":
                return "behind", operator == "ASSERT", nodes[0][1]
    return _UNSUPPORTED


def _characters(operator: str, argument: Any) -> frozenset[str]:
    """The ASCII characters that one item of a pattern matches."""
    if operator == "ANY":
        return _ASCII - {"\n"}
    if operator == "NOT_LITERAL":
        return _ASCII - {chr(argument)}
    if operator == "IN":
        is_negated = str(argument[0][0]) == "NEGATE"
        parts = (_characters(str(name), value) for name, value in argument[is_negated:])
        listed = frozenset[str]().union(*parts)
        return _ASCII - listed if is_negated else listed
    if operator == "CATEGORY":
        test, is_negated = _CATEGORIES[str(argument).rpartition("_")[2]], "_NOT_" in str(argument)
        return frozenset(one for one in _ASCII if test(one) != is_negated)
    first, last = argument if operator == "RANGE" else (argument, argument)
    return frozenset(one for one in _ASCII if first <= ord(one) <= last)
