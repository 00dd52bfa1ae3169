"""A base class for lists whose items are stored somewhere else."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, MutableSequence
from typing import Any, TypeVar, overload

Item = TypeVar("Item")


class ListView(MutableSequence[Item]):
    """Behaves as a list. Each change is made to a copy, which `_write` then stores or refuses."""

    __slots__ = ()

    @abstractmethod
    def _read(self) -> list[Item]: ...

    @abstractmethod
    def _write(self, items: list[Item]) -> None: ...

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        return self._read()[index]

    def __len__(self) -> int:
        return len(self._read())

    def __iter__(self) -> Iterator[Item]:
        return iter(self._read())

    def __setitem__(self, index: Any, value: Any) -> None:
        items = self.copy()
        items[index] = value
        self._write(items)

    def __delitem__(self, index: int | slice) -> None:
        items = self.copy()
        del items[index]
        self._write(items)

    def insert(self, index: int, value: Item) -> None:
        self[index:index] = [value]

    def clear(self) -> None:
        self._write([])

    def reverse(self) -> None:
        self._write(self[::-1])

    def sort(self, *, key: Callable[[Item], Any] | None = None, reverse: bool = False) -> None:
        items: list[Any] = self.copy()
        self._write(sorted(items, key=key, reverse=reverse))

    def copy(self) -> list[Item]:
        return self._read().copy()

    def __add__(self, other: "list[Item] | ListView[Item]") -> list[Item]:
        return [*self, *other]

    def __radd__(self, other: list[Item]) -> list[Item]:
        return [*other, *self]

    def __mul__(self, times: int) -> list[Item]:
        return self._read() * times

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple | ListView) and self._read() == [*other]

    def __repr__(self) -> str:
        return repr(self._read())
