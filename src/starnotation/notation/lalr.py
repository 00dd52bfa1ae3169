"""Run the grammar's LALR table, which decides which token may follow which."""

from functools import lru_cache
from typing import cast

from starnotation.notation import tables

START = (0,)
END = "$END"


@lru_cache(maxsize=256)
def feed(stack: tuple[int, ...], token: str) -> tuple[int, ...] | None:
    """The stack of states after a token or `END`, or None if the grammar refuses it there."""
    states = list(stack)
    while (action := tables.ACTIONS[states[-1]].get(token)) is not None:
        if isinstance(action, int):
            return (*states, action)
        rule, length = action
        del states[len(states) - length :]
        states.append(cast(int, tables.ACTIONS[states[-1]][rule]))
        if token == END and states[-1] == tables.ACCEPTING:
            return tuple(states)
    return None
