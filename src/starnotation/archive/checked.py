"""One game of an archive, checked by the fast path if it allows and in full if not."""

from functools import cached_property

from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.checking.quick import Passed, quick_check
from starnotation.checking.verdict import Verdict
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import CutGame, to_game
from starnotation.notation import tag_names
from starnotation.notation.plain import read_plain
from starnotation.notation.source import GameText
from starnotation.record import Game, Tag
from starnotation.rules.position import Position


class Checked:
    """`routes` are the legal moves of the main line, in the written form."""

    findings: Findings
    start: Position | None
    routes: list[str]

    def __init__(self, unit: CutGame, options: ReadOptions) -> None:
        self._unit, self._options = unit, options
        passed = self._quickly()
        # Whether its text, as it stands, says all of it.
        self.is_as_typed = bool(passed) and not options.tags
        if passed:
            self.findings, self.start, self.routes = passed
        else:
            verdict = self.verdict
            self._game = verdict.game
            self.findings, self.start = Findings.of(verdict), verdict.start
            self.routes = [str(played.move) for played in verdict.moves]

    @property
    def tags(self) -> dict[str, str]:
        return self._game.tags

    @cached_property
    def verdict(self) -> Verdict:
        """The full check, with every move and position."""
        return check(to_game(self._unit, self._options))

    def _quickly(self) -> Passed | None:
        unit = self._unit
        if not isinstance(unit, GameText) or not unit.is_plain or unit.problems:
            return None
        plain = read_plain(unit.source.text)
        tags = [Tag(tag_names.canonical(name), value) for name, value in plain.tags]
        self._game = Game(tags, result=plain.result, source=unit.source)
        self._options.supply_tags(self._game)
        return quick_check(self._game, plain)
