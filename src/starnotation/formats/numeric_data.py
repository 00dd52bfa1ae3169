"""Collect move data as columns of numbers, with a row for each main-line move."""

import math
import warnings
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy
from numpy.typing import NDArray

from starnotation.checking.played import PlayedLine
from starnotation.problems.wording import counted, shortened
from starnotation.record.move_data import data_in, number_of


@dataclass
class _Column:
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    is_on_any_move: bool = False
    unreadable: int = 0
    first_unreadable: str = ""


class NumericData:
    def __init__(self, names: Iterable[str] | str) -> None:
        given = [*names] if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        if not all(isinstance(name, str) for name in given):
            raise ValueError(
                f'data is a list of names, as in ["eval"], not {shortened(repr(names))}'
            )
        self._columns = {name: _Column() for name in given}

    def add(self, line: PlayedLine, game_number: int) -> None:
        if not self._columns:
            return
        comments = line.written.comments
        for index in range(len(line.routes)):
            data = data_in(comments[index]) if index in comments else {}
            for name, column in self._columns.items():
                number = number_of(data[name]) if name in data else math.nan
                column.numbers.append(math.nan if number is None else number)
                column.is_on_any_move |= name in data
                if number is None:
                    place = f"move {index + 1} of game {game_number}"
                    column.unreadable += 1
                    column.first_unreadable = (
                        column.first_unreadable or f"{shortened(repr(data[name]))} at {place}"
                    )

    def columns(self) -> dict[str, NDArray[numpy.float64]]:
        """Return each name's column. Warn if no move has the name, or a value is not a number."""
        for name, column in self._columns.items():
            if column.unreadable:
                warnings.warn(
                    f"[%{name}] is not one number on {counted(column.unreadable, 'move')}, and is "
                    f"loaded as NaN there; the first is {column.first_unreadable}",
                    stacklevel=3,  # the caller of `to_arrays`
                )
            elif column.numbers and not column.is_on_any_move:
                warnings.warn(f"no move has [%{name}], so it is loaded as NaN", stacklevel=3)
        return {
            name: numpy.array(one.numbers, numpy.float64) for name, one in self._columns.items()
        }
