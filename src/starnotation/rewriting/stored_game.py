"""Load one game from a file, and save it back without changing the other games."""

from collections.abc import Mapping
from dataclasses import replace

from starnotation.checking.check import check
from starnotation.editing.tidy import text_of
from starnotation.files.errors import ChangedMeanwhile, as_write_error
from starnotation.files.locks import locked
from starnotation.files.replacing import hard_link_warning
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.notation.split import games_in
from starnotation.record.game import Game, Source
from starnotation.rewriting.raw_game import RawGame, gap_after, separator_before
from starnotation.rewriting.read_back import first_loss
from starnotation.rewriting.record_file import RecordFile, Refused


class StoredGame:
    """Game `number` of a file. None, or the number after the last, makes a new game at the end.

    Raises `OSError` if the file cannot be read, `IndexError` with the number of games if there is
    no such game, and `ValueError` if it could not be saved without loss.
    """

    def __init__(self, path: str, number: int | None, options: ReadOptions) -> None:
        self.path, self._options = path, options
        self._default_tags: Mapping[str, str] = {}
        self._snapshot = _FileSnapshot(path, number, options)
        self.is_new = self._snapshot.is_new
        self.verdict = check(self._snapshot.game())
        game = self.verdict.game
        if (error := self.verdict.first_error) and not (game.whole and self.verdict.start):
            raise ValueError(f"game {self.number} is broken at line {error.line}: {error.message}")
        # The game as last read or saved, to detect whether another writer has changed it.
        self._stored_text = None if self.is_new else text_of(self.verdict)
        if self._stored_text and (
            loss := first_loss([self._snapshot.own.game], games_in(self._stored_text), options)
        ):
            raise Refused(loss)
        if warning := hard_link_warning(path):
            game.notes.append(f"{warning}.")

    @property
    def number(self) -> int:
        return self._snapshot.number

    @property
    def count(self) -> int:
        return self._snapshot.count

    def set_default_tags(self, tags: Mapping[str, str]) -> None:
        """Give these tags to this game if it is new, and to later new games, unless already set."""
        self._default_tags = tags
        if self.is_new:
            game = self.verdict.game
            for name, value in tags.items():
                if not game.tag(name):
                    game.set_tag(name, value)
            self.verdict = check(game)

    def another(self, number: int | None) -> "StoredGame":
        """Read the file again and open another game. Only a new game gets the options' tags."""
        options = self._options if number is None else replace(self._options, tags={})
        stored = StoredGame(self.path, number, options)
        stored.set_default_tags(self._default_tags)
        return stored

    def save(self, text: str) -> None:
        """Write `text` as this game, keeping what others have since written to the other games.

        Raises `ChangedMeanwhile` if they changed this game, another `OSError` if the file cannot be
        written, and `Refused` if something would be lost.
        """
        with as_write_error(), locked(self.path):
            try:
                self._snapshot.write(text)
            except ChangedMeanwhile:
                self._snapshot = self._reread()
                self._snapshot.write(text)
        self._stored_text = text

    def _reread(self) -> "_FileSnapshot":
        """Read the changed file again. Raises `ChangedMeanwhile` if this game has changed too."""
        try:
            snapshot = _FileSnapshot(
                self.path, self.number if self._stored_text else None, self._options
            )
            if not self._stored_text or text_of(check(snapshot.game())) == self._stored_text:
                return snapshot
        except (IndexError, ValueError):
            pass
        raise ChangedMeanwhile


class _FileSnapshot:
    """A file as it was read, cut into one game, its two neighbours, and the bytes around them."""

    def __init__(self, path: str, number: int | None, options: ReadOptions) -> None:
        self._file = file = RecordFile(path, options, may_be_new=True)
        games = list(file.games())
        file.require_rewritable(keep_encoding=True)
        self.count = sum(bool(stored.game.source.number) for stored in games)
        self.number = self.count + 1 if number is None else number
        if not 1 <= self.number <= self.count + 1:
            raise IndexError(self.count)
        self.is_new = self.number > self.count
        index = len(games) if self.is_new else self.number - 1
        # A new game has no text yet, so it copies the line endings of the file's last game.
        self.own = games[min(index, len(games) - 1)]
        first = max(0, index - 1)
        self._previous, self._next = games[first:index], games[index + 1 : index + 2]
        self._before, self._after = self._bytes(games[:first]), self._bytes(games[index + 2 :])

    def _bytes(self, games: list[RawGame]) -> bytes:
        return self._file.original_bytes("".join(stored.text for stored in games))

    def game(self) -> Game:
        options = self._file.options
        if not self.is_new:
            return to_game(self.own.game, options)
        game = Game(source=Source(self._file.path, self.number))
        options.supply_tags(game)
        game.set_tag("Result", game.tags.get("Result", "*"))
        return game

    def write(self, text: str) -> None:
        games = games_in(text)
        separator = self._separator(games[0].source.text)
        own = self.own.with_same_line_endings(separator + text + ("\n" if self._next else ""))
        mark = b"" if self.is_new else self._file.original_bytes(self.own.byte_order_mark)
        self._file.rewrite(
            [self._bytes(self._previous), mark, self._file.new_bytes(own), self._bytes(self._next)],
            [
                *(stored.game for stored in self._previous),
                *games,
                *(stored.game for stored in self._next),
            ],
            keep_encoding=True,
            before=self._before,
            after=self._after,
        )
        self.count = max(self.count, self.number)

    def _separator(self, text: str) -> str:
        """What must stand before `text` so that it does not run into the previous game."""
        if self.number == 1:
            return ""
        (previous,) = self._previous
        gap = gap_after(previous.text) if self.is_new else ""
        is_closed = bool(to_game(previous.game, self._file.options).result)
        return separator_before(previous.text + gap, text, is_closed=is_closed) or gap
