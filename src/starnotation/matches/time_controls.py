"""Each player's limit or clock: as the user gives it, and as a game's tags state it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from starnotation.analysis.limits import Limit
from starnotation.engines.clock import Clock
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import counted, listed, shortened
from starnotation.rules.board import COLOURS, Seat

Value = TypeVar("Value")
# One value for all players, a sequence with a value for each, or a mapping from player names.
PerPlayer: TypeAlias = Value | Sequence[Value | None] | Mapping[str, Value | None] | None
Control = Limit | Clock | None

_TAG = "TimeControl"
TAG_NAMES = (_TAG, *(f"{seat}{_TAG}" for seat in COLOURS))


def controls_for(
    names: list[str], seconds: PerPlayer[float], nodes: PerPlayer[int], clock: PerPlayer[str]
) -> list[Control]:
    """Return each player's limit or clock, or None for a player who has neither.

    Raises `UsageError` for a bad value, or if a player has more than one kind of limit.
    """
    limits = _per_player(seconds, "seconds", names), _per_player(nodes, "nodes", names)
    return [*map(_control, names, *limits, _per_player(clock, "clock", names))]


def _per_player(given: object, what: str, names: list[str]) -> list[Any]:
    if isinstance(given, Mapping):
        if unknown := [name for name in given if name not in names]:
            raise UsageError(f"{what} names {unknown[0]!r}; the players are {listed(names, 'and')}")
        return [*map(given.get, names)]
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [given] * len(names)
    if len(given) != len(names):
        raise UsageError(f"{what} has {counted(len(given), 'value')} for {len(names)} players")
    return [*given]


def _control(name: str, seconds: float | None, nodes: int | None, clock: str | None) -> Control:
    kinds = {"a limit in time": seconds, "a limit in nodes": nodes, "a clock": clock}
    if len(given := [kind for kind, value in kinds.items() if value is not None]) > 1:
        raise UsageError(f"{listed(given, 'and')} rule each other out, for {shortened(name)}")
    if clock is not None:
        return Clock.parse(clock)
    return Limit(seconds, nodes) if given else None


def text_of(control: Control) -> str | None:
    if isinstance(control, Limit):
        return (
            f"{control.seconds:g} s a move" if control.seconds else f"{control.nodes} nodes a move"
        )
    return str(control) if control else None


def tags_of(controls: Sequence[Control], seats: Sequence[Seat]) -> dict[str, str]:
    """Return the tags that state these controls.

    Equal controls share `TimeControl`. Otherwise each seat has a tag such as `BlueTimeControl`.
    """
    texts = [*map(text_of, controls)]
    names = [_TAG if len({*texts}) == 1 else f"{seat}{_TAG}" for seat in seats]
    return {name: text for name, text in zip(names, texts, strict=True) if text}


def stored_text(tags: Mapping[str, str], seat: Seat) -> str | None:
    """Return the limit or clock that a game's tags state for this seat."""
    return tags.get(_TAG) or tags.get(f"{seat}{_TAG}")
