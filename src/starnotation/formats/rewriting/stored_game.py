"""One game's place in its file, so that it can be saved without touching the rest."""

import io
from dataclasses import replace

from starnotation import files
from starnotation.checking.check import check
from starnotation.formats.options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.formats.rewriting.verbatim import gap_after, stays_apart, verbatim_games
from starnotation.notation.decode import BOM
from starnotation.record import Game, Source


class StoredGame:
    """Game `number` of a file; None, or the one after the last, is a new game at its end.

    Raises `OSError` if the file cannot be read, `IndexError` with the number of games if there
    is no such one, and `ValueError` if it could not be saved without loss.
    """

    def __init__(self, path: str, number: int | None, options: ReadOptions) -> None:
        self.path, self.options = path, options
        self._known = self._read()
        pieces = list(verbatim_games(io.BytesIO(self._known or b""), path, options))
        self.count = sum(bool(piece.unit.source.number) for piece in pieces)
        self.number = self.count + 1 if number is None else number
        if not 1 <= self.number <= self.count + 1:
            raise IndexError(self.count)
        self.is_new = self.number > self.count
        index = len(pieces) if self.is_new else self.number - 1
        self._model = pieces[min(index, len(pieces) - 1)]
        self._before = "".join(piece.text for piece in pieces[:index])
        self._after = "".join(piece.text for piece in pieces[index + 1 :])
        self._previous = pieces[index - 1].text if index and self.count else ""
        self._is_previous_closed = bool(to_game(pieces[index - 1].unit, options).result)
        if self.is_new:
            if not self.count and self._before.lstrip(BOM).strip():
                raise ValueError("it holds no game, yet is not empty")
            game = Game(source=Source(path, self.number))
            options.supply_tags(game)
            game.set_tag("Result", game.tags.get("Result", "*"))
        else:
            self._before += BOM * pieces[index].text.startswith(BOM)
            game = to_game(pieces[index].unit, options)
        self.verdict = check(game)
        lossy = (p for p in self.verdict.problems if p.code == "encoding")
        if problem := next(lossy, None):
            raise ValueError(f"line {problem.line} is not UTF-8; name its encoding with --encoding")
        if (error := self.verdict.first_error) and not (game.whole and self.verdict.start):
            raise ValueError(f"game {self.number} is broken at line {error.line}: {error.message}")

    def another(self, number: int | None) -> "StoredGame":
        """A game of the file as it is now. Supplied tags go only to new games."""
        options = self.options if number is None else replace(self.options, tags={})
        return StoredGame(self.path, number, options)

    def save(self, text: str) -> None:
        """Raises `OSError` if it cannot be written, or someone else has changed the file."""
        if self._read() != self._known:
            raise OSError("the file was changed by someone else; reload takes it as it is now")
        lead = gap_after(self._previous) if self.is_new and self._previous else ""
        closed = "\n*\n\n"  # for a game before it that has no result to end it
        if self._previous and not stays_apart(self._previous + lead, text):
            lead = lead if self._is_previous_closed else closed
        own = self._model.like_its_own(lead + text + "\n" * bool(self._after))
        data = self._model.encoded(self._before + own + self._after)
        with files.replace_file(self.path) as stream:
            stream.write(data)
        self._known = data
        self.count = max(self.count, self.number)

    def _read(self) -> bytes | None:
        try:
            with files.open_input(self.path) as stream:
                return stream.read()
        except FileNotFoundError:
            return None
