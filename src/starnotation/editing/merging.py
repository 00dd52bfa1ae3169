"""Joining games into one tree of variations."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from starnotation.checking.check import verdicts_of
from starnotation.checking.played import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, start_tags
from starnotation.editing.tidy import require_valid, result_reached, to_text
from starnotation.problems.problem import WrongCall
from starnotation.record.game import MOST_BYTES, MOST_DEPTH, Game, Source, Tag
from starnotation.record.move_data import data_in, without_data
from starnotation.record.moves import Variation, WrittenMove
from starnotation.record.tag_names import CHECKED_TAGS
from starnotation.rules.move import names_of
from starnotation.rules.position import Position

_TOO_LARGE = "merged, these games are more than one record can hold; pick fewer with starnote find"
_LEAST_BYTES_A_MOVE = 6


@dataclass(slots=True)
class _Node:
    """After a move. The first of `next` goes on with the line, and the others are variations."""

    next: dict[bytes, "_Node"] = field(default_factory=dict)
    mark: str | None = None
    comments: list[str] = field(default_factory=list)

    def note(self, comments: Iterable[str]) -> None:
        """A move has one value for each name of data, so the first game's stands."""
        for comment in comments:
            rest = without_data([comment], data_in(self.comments))
            self.comments += [words for words in rest if words not in self.comments]


class _Tree:
    def __init__(self, start: Position, source: Source) -> None:
        self._start, self._source, self._root, self._size = start, source, _Node(), 0
        self._games: list[tuple[_Node, dict[str, str], str]] = []

    def add(self, verdict: Verdict) -> None:
        end, game = self._add_line(self._root, verdict.line), verdict.game
        end.note(game.closing_comments)
        how = f"{result_reached(verdict)} {verdict.ending or ''}".strip()
        self._games.append(
            (end, {n: v for n, v in game.tags.items() if n not in CHECKED_TAGS}, how)
        )

    def _add_line(self, node: _Node, line: PlayedLine, is_variation: bool = False) -> _Node:
        # A variation's opening words go to its first move, which others may share.
        opening = line.comments if is_variation and line.routes else []
        node.note([] if opening else line.comments)
        written = line.written.refreshed()
        for index, route in enumerate(line.routes):
            self._size += _LEAST_BYTES_A_MOVE * (route not in node.next)
            if self._size > MOST_BYTES:
                raise WrongCall(_TOO_LARGE)
            before, node = node, node.next.setdefault(route, _Node())
            node.mark = node.mark or written.marks.get(index)
            node.note([*(() if index else opening), *written.comments.get(index, ())])
            for other in line.variations.get(index, ()):
                self._add_line(before, other, is_variation=True)
        return node

    def game(self) -> Game:
        """The tags that all its games share; where each game ends, a comment has the rest."""
        every = [tags for _, tags, _ in self._games]
        shared = {n: v for n, v in every[0].items() if all(tags.get(n) == v for tags in every)}
        for number, (end, tags, how) in enumerate(self._games, 1):
            own = [f"{name}: {value}" for name, value in tags.items() if name not in shared]
            end.comments.append("; ".join([f"Game {number}", *own, how]).replace("[", "\\["))
        tags = {**shared, **start_tags(self._start)}
        game = Game([Tag(*pair) for pair in tags.items()], self._root.comments, source=self._source)
        game.moves = _line([*self._root.next.items()], 0)
        add_result_reached(game)
        if len(to_text(game).encode()) > MOST_BYTES:
            raise WrongCall(_TOO_LARGE)
        return game


def _line(choices: list[tuple[bytes, _Node]], depth: int) -> list[WrittenMove]:
    if depth > MOST_DEPTH:
        raise WrongCall(_TOO_LARGE)
    moves = []
    while choices:
        (route, node), *others = choices
        variations = [Variation([], _line([other], depth + 1)) for other in others]
        moves.append(WrittenMove(names_of(route), node.mark, node.comments, variations))
        choices = [*node.next.items()]
    return moves


class Merger:
    """A tree for each start position and rule set. Raises `ValueError` past a record's limits."""

    def __init__(self) -> None:
        self._trees: dict[Position, _Tree] = {}

    def add(self, verdict: Verdict) -> None:
        start, _ = require_valid(verdict)
        if start not in self._trees:
            self._trees[start] = _Tree(
                start, Source(verdict.game.source.file, len(self._trees) + 1)
            )
        self._trees[start].add(verdict)

    def games(self) -> list[Game]:
        return [tree.game() for tree in self._trees.values()]


def merge(games: Iterable[Game | Verdict]) -> list[Game]:
    """One game for each start position and rule set, whose main line is that of its first game.

    Raises `ValueError` for an invalid game, or a tree past the limits of a record.
    """
    merger = Merger()
    for verdict in verdicts_of(games):
        merger.add(verdict)
    return merger.games()
