"""One game's place in its file, so that it can be saved without touching the rest."""

from collections.abc import Mapping
from dataclasses import replace

from starnotation.checking.check import check
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.formats.rewriting.record_file import RecordFile
from starnotation.formats.rewriting.verbatim import gap_after, lead_in
from starnotation.record.game import Game, Source
from starnotation.rules.board import Seat


class StoredGame:
    """Game `number` of a file; None, or the one after the last, is a new game at its end.

    Raises `OSError` if the file cannot be read, `IndexError` with the number of games if there
    is no such one, and `ValueError` if it could not be saved without loss.
    """

    def __init__(self, path: str, number: int | None, options: ReadOptions) -> None:
        self.path = path
        self._file = file = RecordFile(path, options, may_be_new=True)
        games = list(file.games())
        file.require_rewritable(in_its_encoding=True)
        self.count = sum(bool(stored.game.source.number) for stored in games)
        self.number = self.count + 1 if number is None else number
        if not 1 <= self.number <= self.count + 1:
            raise IndexError(self.count)
        self.is_new = self.number > self.count
        index = len(games) if self.is_new else self.number - 1
        self._model = games[min(index, len(games) - 1)]
        self._before = file.own_bytes("".join(stored.text for stored in games[:index]))
        self._after = file.own_bytes("".join(stored.text for stored in games[index + 1 :]))
        self._previous = games[index - 1].text if index and self.count else ""
        self._is_previous_closed = bool(to_game(games[index - 1].game, options).result)
        if self.is_new:
            game = Game(source=Source(path, self.number))
            options.supply_tags(game)
            game.set_tag("Result", game.tags.get("Result", "*"))
        else:
            self._before += file.own_bytes(self._model.mark)
            game = to_game(self._model.game, options)
        self.verdict = check(game)
        if (error := self.verdict.first_error) and not (game.whole and self.verdict.start):
            raise ValueError(f"game {self.number} is broken at line {error.line}: {error.message}")

    def name_players(self, names: Mapping[Seat, str]) -> None:
        """For a new game and each that follows it, unless a supplied tag says otherwise."""
        tags: dict[str, str] = dict(names.items())
        self._file.options = replace(self._file.options, tags=tags | {**self._file.options.tags})
        self._file.options.supply_tags(self.verdict.game)
        self.verdict = check(self.verdict.game)

    def another(self, number: int | None) -> "StoredGame":
        """A game of the file as it is now. Supplied tags go only to new games."""
        options = self._file.options if number is None else replace(self._file.options, tags={})
        return StoredGame(self._file.path, number, options)

    def save(self, text: str) -> None:
        """Raises `OSError` if it cannot be written, or someone else has changed the file."""
        gap = gap_after(self._previous) if self.is_new and self._previous else ""
        lead = lead_in(self._previous + gap, text, is_closed=self._is_previous_closed) or gap
        own = self._model.with_its_line_ends(lead + text + ("\n" if self._after else ""))
        chunks = [self._before, self._file.new_bytes(own), self._after]
        self._file.rewrite(chunks, in_its_encoding=True)
        self.count = max(self.count, self.number)
