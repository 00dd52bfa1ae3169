"""Joining games into one tree of variations."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from starnotation.checking.check import check, verdicts_of
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import add_result_reached, start_tags
from starnotation.editing.review_notes import is_reviewed, move_review
from starnotation.editing.stripping import strip
from starnotation.editing.tidy import require_valid, result_reached, tidy
from starnotation.notation.write import fits
from starnotation.problems.problem import UsageError
from starnotation.record.arrows import DRAWING_NAMES
from starnotation.record.game import MAX_BYTES, MAX_DEPTH, Game, Source, Tag
from starnotation.record.move_data import escape_data, pairs_in, without_data
from starnotation.record.moves import Variation, WrittenMove
from starnotation.record.tags import is_rule, written_termination
from starnotation.rules.move import names_of
from starnotation.rules.position import Position

_TOO_LARGE = "merged, these games are more than one record can hold; pick fewer with starnote find"
_MIN_BYTES_PER_MOVE = 6


@dataclass(slots=True)
class _Annotations:
    """The merged annotations of one move, with one mark and one value for each data name.

    Arrows and rings do not conflict, so all of them are kept.
    """

    mark: str | None = None
    comments: dict[str, None] = field(default_factory=dict)  # an ordered set
    texts: set[str] = field(default_factory=set)  # the comments without their move data
    data: dict[str, str] = field(default_factory=dict)
    # Maps a description of a conflicting mark or value to the numbers of the games that have it.
    conflicts: dict[str, list[int]] = field(default_factory=dict)

    def add(self, game_number: int, mark: str | None, comments: Iterable[str]) -> None:
        self.mark = self.mark or mark
        differences = [f"mark {mark}"] if mark and mark != self.mark else []
        new_data: dict[str, str] = {}
        for comment in comments:
            pairs = [pair for pair in pairs_in(comment) if pair[0] not in DRAWING_NAMES]
            taken = {name for name, _ in pairs if name in self.data}
            for name, value in pairs:
                if name not in taken:
                    new_data[name] = value
                elif value != self.data[name]:
                    differences.append(f"{name} {value}".strip())
            for rest in without_data([comment], taken) if taken else [comment]:
                if rest not in self.texts:
                    self.comments[rest] = None
            self.texts.update(without_data([comment], [name for name, _ in pairs]))
        self.data.update(new_data)
        if differences:
            self.conflicts.setdefault("; ".join(differences), []).append(game_number)

    def all_comments(self) -> list[str]:
        opinions = [
            f"{'Games' if len(numbers) > 1 else 'Game'} {', '.join(map(str, numbers))}: {opinion}"
            for opinion, numbers in self.conflicts.items()
        ]
        return [*self.comments, *opinions]


@dataclass(slots=True)
class _Node:
    """The position after a move. The first of `next` continues the line; others are variations."""

    next: dict[bytes, "_Node"] = field(default_factory=dict)
    annotations: _Annotations | None = None  # made when first needed, as most moves have none

    def annotate(self, game_number: int, comments: list[str], mark: str | None = None) -> None:
        if mark or comments:
            self.annotations = self.annotations or _Annotations()
            self.annotations.add(game_number, mark, comments)


class _Tree:
    def __init__(self, start: Position, source: Source) -> None:
        self._start, self._source = start, source
        self._root = _Node()
        self._size = 0
        self._games: list[tuple[_Node, dict[str, str], str]] = []  # its end, tags and ending
        self._reviewed: list[Game] = []

    def add(self, verdict: Verdict) -> None:
        # Merge what the authors wrote. The reviews are laid over the finished tree.
        if is_reviewed(verdict.game):
            self._reviewed.append(tidy(verdict))
            verdict = check(strip(verdict, "review"))
        number, game = len(self._games) + 1, verdict.game
        self._root.annotate(number, verdict.line.comments)
        end = self._add_line(number, self._root, verdict.line, [])
        end.annotate(number, [*map(escape_data, game.closing_comments)])
        tags = {
            name: value
            for name, value in game.tags.items()
            if name not in ("Setup", "Result", "Termination") and not is_rule(name, value)
        }
        # `Termination` may have a value that is not an ending, such as "unterminated".
        termination = written_termination(game.tags.get("Termination", ""))
        ending = dict.fromkeys([result_reached(verdict), verdict.ending or "", termination])
        self._games.append((end, tags, " ".join(filter(None, ending))))

    def _add_line(self, number: int, node: _Node, line: PlayedLine, opening: list[str]) -> _Node:
        """A variation's `opening` comments go to its first move, which other games may share."""
        for index, route in enumerate(line.routes):
            before = node
            if route not in before.next:
                before.next[route] = _Node()
                self._size += _MIN_BYTES_PER_MOVE
                if self._size > MAX_BYTES:
                    raise UsageError(_TOO_LARGE)
            node = before.next[route]
            comments = [*(() if index else opening), *line.written[index].comments]
            node.annotate(number, comments, line.written[index].mark)
            for other in line.variations.get(index, ()):
                if other.routes:
                    self._add_line(number, before, other, other.comments)
                else:
                    node.annotate(number, [*map(escape_data, other.comments)])
        return node

    def game(self) -> Game:
        """Build the merged game. Tags that differ go in a comment at the end of each game."""
        all_tags = [tags for _, tags, _ in self._games]
        shared = {
            n: v for n, v in all_tags[0].items() if all(tags.get(n) == v for tags in all_tags)
        }
        for number, (end, tags, ending) in enumerate(self._games, 1):
            own = [f"{name}: {value}" for name, value in tags.items() if name not in shared]
            end.annotate(number, [escape_data("; ".join([f"Game {number}", *own, ending]))])
        tags = {**shared, **start_tags(self._start)}
        opening = (self._root.annotations or _Annotations()).all_comments()
        game = Game([Tag(*pair) for pair in tags.items()], opening, source=self._source)
        game.moves = _line([*self._root.next.items()], 0)
        add_result_reached(game)
        for reviewed in self._reviewed:
            move_review(reviewed, game)
        if not fits(tidy(check(game))):
            raise UsageError(_TOO_LARGE)
        return game


def _line(choices: list[tuple[bytes, _Node]], depth: int) -> list[WrittenMove]:
    if depth > MAX_DEPTH:
        raise UsageError(_TOO_LARGE)
    moves = []
    while choices:
        (route, node), *others = choices
        variations = [Variation([], _line([other], depth + 1)) for other in others]
        own = node.annotations or _Annotations()
        moves.append(WrittenMove(names_of(route), own.mark, own.all_comments(), variations))
        choices = [*node.next.items()]
    return moves


class Merger:
    """Builds a tree for each start position. Raises `ValueError` if a tree grows too large."""

    def __init__(self) -> None:
        self._trees: dict[Position, _Tree] = {}

    def add(self, verdict: Verdict) -> None:
        start, _ = require_valid(verdict)
        if start not in self._trees:
            first = verdict.game.source
            source = Source(first.file, len(self._trees) + 1, text=first.text)
            self._trees[start] = _Tree(start, source)
        self._trees[start].add(verdict)

    def games(self) -> list[Game]:
        return [tree.game() for tree in self._trees.values()]


def merge(games: Iterable[Game | Verdict]) -> list[Game]:
    """Merge the games into one for each start position and rule set.

    The first game of each group gives the main line. Raises `ValueError` for an invalid game, or if
    a merged game exceeds the limits of a record.
    """
    merger = Merger()
    for verdict in verdicts_of(games):
        merger.add(verdict)
    return merger.games()
