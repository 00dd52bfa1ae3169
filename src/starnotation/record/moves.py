"""Views of a game's moves as objects and lists. They read and write the packed form directly.

A comment is stored without its braces and escapes, except that backslashes directly before `[`
stay, so that `\\[%eval 1]` never turns into move data.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import make_dataclass
from itertools import chain
from typing import Any, Literal

from starnotation.problems.problem import Span
from starnotation.record.list_view import ListView
from starnotation.record.move_data import data_in
from starnotation.record.packed import NOTHING, OPENING, Movetext, PackedLine
from starnotation.record.packed import NOWHERE as NOWHERE
from starnotation.rules.board import OFF_BOARD
from starnotation.rules.move import route_named

Mark = Literal["!", "?", "!!", "??", "!?", "?!"]
MARKS: tuple[Mark, ...] = ("!", "?", "!!", "??", "!?", "?!")


def _dataclass_fields(names: str) -> dict[str, Any]:
    """Return what `dataclasses.replace` and `asdict` need to treat a view as a dataclass."""
    template: Any = make_dataclass("Fields", names.split(), init=False, repr=False, eq=False)
    return dict(template.__dataclass_fields__)


class WrittenMove:
    """A view of the move at `index` in `line`. It follows that move when the line is edited.

    A new move, or one that was taken out of a list, is stored in a scratch line until it is put
    into a list. A move that is in a list already is copied when it is put into another.
    """

    line: PackedLine
    index: int
    span: Span
    round_span: Span
    _is_in_list: bool
    __dataclass_fields__ = _dataclass_fields(
        "route mark comments variations span round opens_round round_span"
    )

    def __init__(
        self,
        route: Iterable[str],
        mark: str | None = None,
        comments: list[str] | None = None,
        variations: Iterable["Variation"] = (),
        span: Span = NOWHERE,
        round: int | None = None,
        opens_round: bool = False,
        round_span: Span = NOWHERE,
    ) -> None:
        self.line = PackedLine([b""], [None if round is None else (round, opens_round)])
        self.index, self._is_in_list = 0, False
        self.span, self.round_span = span, round_span
        self.route = tuple(route)
        if mark:
            self.mark = mark
        if comments is not None:
            self.comments = comments
        if variations:
            self.variations = variations

    @property
    def route(self) -> tuple[str, ...]:
        """Lower-case names, which need not be holes. A pass has none."""
        return self.line.names(self.index)

    @route.setter
    def route(self, route: tuple[str, ...]) -> None:
        names = tuple(route)
        self.line.routes[self.index] = holes = route_named(names)
        misnamed = names if OFF_BOARD in holes else None
        self.line.misnamed = _updated(self.line.misnamed, self.index, misnamed)

    @property
    def mark(self) -> str | None:
        return self.line.marks.get(self.index)

    @mark.setter
    def mark(self, mark: str | None) -> None:
        self.line.marks = _updated(self.line.marks, self.index, mark or None)

    @property
    def comments(self) -> list[str]:
        return self.line.comments_at(self.index)

    @comments.setter
    def comments(self, comments: list[str]) -> None:
        self.line.comments = _updated(self.line.comments, self.index, comments)

    @property
    def variations(self) -> "VariationList":
        return VariationList(self)

    @variations.setter
    def variations(self, variations: Iterable["Variation"]) -> None:
        lines = [variation.line for variation in variations]
        self.line.variations = _updated(self.line.variations, self.index, lines or None)

    @property
    def round(self) -> int | None:
        """The round number written before the move."""
        number = self.line.rounds[self.index]
        return number[0] if number else None

    @round.setter
    def round(self, round: int | None) -> None:
        self.line.rounds[self.index] = None if round is None else (round, self.opens_round)

    @property
    def opens_round(self) -> bool:
        """True for a round number in the form `12.`, and false for `12...` or none."""
        number = self.line.rounds[self.index]
        return bool(number and number[1])

    @opens_round.setter
    def opens_round(self, opens_round: bool) -> None:
        if number := self.line.rounds[self.index]:
            self.line.rounds[self.index] = number[0], opens_round

    @property
    def data(self) -> dict[str, str]:
        return data_in(self.line.comments.get(self.index, ()))

    def copy(self) -> "WrittenMove":
        """Return a move that shares nothing with this one."""
        variations = [Variation([*one.comments], one.moves) for one in self.variations]
        return WrittenMove(
            self.route, self.mark, [*self.comments], variations, *self.place_in_text()
        )

    def __copy__(self) -> "WrittenMove":
        return self.copy()

    def place_in_text(self) -> tuple[Span, int | None, bool, Span]:
        """Return the last four arguments of the constructor."""
        return self.span, self.round, self.opens_round, self.round_span

    def _values(self) -> tuple[object, ...]:
        comments = self.line.comments.get(self.index, [])
        return self.route, self.mark, comments, self.variations, self.place_in_text()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WrittenMove) and self._values() == other._values()

    def __str__(self) -> str:
        return "-".join(self.route) or "pass"

    def __repr__(self) -> str:
        return f"<WrittenMove {self}{self.mark or ''}>"


class MoveList(ListView[WrittenMove]):
    """The moves of one line, without those of its variations."""

    def __init__(self, line: PackedLine) -> None:
        self.line = line

    def _read(self) -> list[WrittenMove]:
        return self.line.views

    def _write(self, items: list[WrittenMove]) -> None:
        _set_moves(self.line, items)

    def append(self, value: WrittenMove) -> None:
        _append(self.line, value)

    def take_from(self, index: int) -> list[WrittenMove]:
        """Remove and return the moves from `index` on, so that another list can take them."""
        taken = self[index:]
        del self[index:]
        return taken


class Variation:
    """A view of a line that replaces some move, with the comments before its first move."""

    line: PackedLine
    __dataclass_fields__ = _dataclass_fields("comments moves")

    def __init__(
        self, comments: list[str] | None = None, moves: Iterable[WrittenMove] = ()
    ) -> None:
        self.line = _line_of(moves)
        if comments is not None:
            self.comments = comments

    @staticmethod
    def viewing(line: PackedLine) -> "Variation":
        variation = Variation.__new__(Variation)
        variation.line = line
        return variation

    @property
    def comments(self) -> list[str]:
        return self.line.comments_at(OPENING)

    @comments.setter
    def comments(self, comments: list[str]) -> None:
        self.line.comments = _updated(self.line.comments, OPENING, comments)

    @property
    def moves(self) -> MoveList:
        return MoveList(self.line)

    @moves.setter
    def moves(self, moves: Iterable[WrittenMove]) -> None:
        _set_moves(self.line, [*moves])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Variation):
            return False
        return self.comments == other.comments and self.moves == other.moves

    def __repr__(self) -> str:
        return f"Variation({self.comments!r}, {self.moves!r})"


class VariationList(ListView[Variation]):
    """The variations that replace one move."""

    def __init__(self, move: WrittenMove) -> None:
        self._move = move

    def __len__(self) -> int:
        return len(self._move.line.variations.get(self._move.index, ()))

    def _read(self) -> list[Variation]:
        return [*map(Variation.viewing, self._move.line.variations.get(self._move.index, ()))]

    def _write(self, items: list[Variation]) -> None:
        self._move.variations = items

    def append(self, value: Variation) -> None:
        if self:
            self._move.line.variations[self._move.index].append(value.line)
        else:
            self._write([value])


def movetext_of(moves: Iterable[WrittenMove], replaced: Movetext | None = None) -> Movetext:
    """Store the moves as a new main line.

    A move that is taken from the `replaced` line keeps its identity, and that line gets a copy. So
    after `game.moves = game.moves[:9]`, nodes follow their moves and the old list is intact.
    """
    moves = [*moves]
    for move in moves:
        _require_move(move)
    if replaced and replaced.is_editable and replaced.line.views:
        taken = {*map(id, moves)}
        left = [move.copy() if id(move) in taken else move for move in replaced.line.views]
        _set_moves(replaced.line, left)
    movetext = Movetext(_line_of(moves))
    movetext.is_editable = True
    return movetext


def editable_moves(movetext: Movetext) -> MoveList:
    """Return the main line. The first call makes the views, which keep their spans in the text."""
    if not movetext.is_editable:
        _make_views(movetext.line, movetext.spans_as_read())
        movetext.is_editable, movetext.is_plain = True, False
    return MoveList(movetext.line)


def checkpoint(main_line: PackedLine) -> Callable[[], None]:
    """Return a function that undoes all later edits to this line and its variations.

    Views and comment lists stay the same objects, since nodes and verdicts refer to them.
    """
    lines, states = [main_line], []
    lists: list[list[Any]] = []
    for line in lines:
        lines += chain.from_iterable(line.variations.values())
        lists += [*line.comments.values(), *line.variations.values()]
        columns = line.routes.copy(), line.rounds.copy(), line.views.copy()
        entries = {**line.marks}, {**line.comments}, {**line.variations}, {**line.misnamed}
        states.append((columns, entries))
    contents = [*map(list, lists)]

    def restore() -> None:
        for line in lines:
            _set_moves(line, [])
        for line, (columns, entries) in zip(lines, states, strict=True):
            line.routes, line.rounds, line.views = columns
            line.marks, line.comments, line.variations, line.misnamed = entries
            _point_views_at(line, True)
        for stored, content in zip(lists, contents, strict=True):
            stored[:] = content

    return restore


def _make_views(line: PackedLine, spans: Iterator[tuple[Span, Span]]) -> None:
    for index in range(len(line.routes)):
        move = WrittenMove.__new__(WrittenMove)
        move.span, round_span = next(spans)
        move.round_span = round_span if line.rounds[index] else NOWHERE
        line.views.append(move)
        for variation in line.variations.get(index, ()):
            _make_views(variation, spans)
    _point_views_at(line, True)
    # Earlier verdicts keep the old lists, and so still find each of their moves after an edit.
    line.routes, line.rounds, line.views = line.routes.copy(), line.rounds.copy(), line.views.copy()


def _point_views_at(line: PackedLine, is_in_list: bool) -> None:
    for index, move in enumerate(line.views):
        move.line, move.index, move._is_in_list = line, index, is_in_list


def _line_of(moves: Iterable[WrittenMove]) -> PackedLine:
    line = PackedLine([], [])
    for move in moves:
        _append(line, move)
    return line


def _set_moves(line: PackedLine, moves: list[WrittenMove]) -> None:
    """Replace the line's moves.

    The old moves go to a scratch line first, so that the view of a removed move stays usable.
    """
    for move in moves:
        _require_move(move)
    scratch = PackedLine(line.routes, line.rounds)
    scratch.marks, scratch.comments, scratch.views = line.marks, line.comments, line.views
    scratch.variations, scratch.misnamed = line.variations, line.misnamed
    _point_views_at(scratch, False)
    line.routes, line.rounds, line.views = [], [], []
    line.marks = line.variations = line.misnamed = NOTHING
    line.comments = _updated(NOTHING, OPENING, scratch.comments.get(OPENING))
    for move in moves:
        _append(line, move)


def _require_move(value: object) -> None:
    if not isinstance(value, WrittenMove):
        raise TypeError(f"a line of play holds written moves, not {type(value).__name__}")


def _append(line: PackedLine, move: WrittenMove) -> None:
    _require_move(move)
    if move._is_in_list:
        move = move.copy()
    source, old, new = move.line, move.index, len(line.routes)
    line.routes.append(source.routes[old])
    line.rounds.append(source.rounds[old])
    line.views.append(move)
    line.marks = _updated(line.marks, new, source.marks.get(old))
    line.comments = _updated(line.comments, new, source.comments.get(old))
    line.variations = _updated(line.variations, new, source.variations.get(old))
    line.misnamed = _updated(line.misnamed, new, source.misnamed.get(old))
    move.line, move.index, move._is_in_list = line, new, True


def _updated(entries: dict[int, Any], index: int, value: object) -> dict[int, Any]:
    """Set an entry, or remove it for None. An empty dictionary may be shared, so it is replaced."""
    if not entries:
        return entries if value is None else {index: value}
    if value is None:
        entries.pop(index, None)
    else:
        entries[index] = value
    return entries
