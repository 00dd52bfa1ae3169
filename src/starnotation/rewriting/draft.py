"""The new contents of a file, collected in temporary files so that memory stays small."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress

from starnotation.files.errors import WriteError, as_write_error, error_reason
from starnotation.files.locks import locked
from starnotation.rewriting.diff import UnifiedDiff
from starnotation.rewriting.raw_game import RawGame
from starnotation.rewriting.record_file import RecordFile

_MAX_BYTES_IN_MEMORY = 1 << 23
_BLOCK = 1 << 16


class Spool:
    """A temporary file that can be read repeatedly, in whole lines. Raises `WriteError`."""

    def __init__(self, in_memory: bool = False) -> None:
        limit = 0 if in_memory else _MAX_BYTES_IN_MEMORY  # 0 means no limit
        self._file = tempfile.SpooledTemporaryFile(limit)  # noqa: SIM115
        self.size = 0

    def write(self, data: bytes) -> None:
        try:
            self.size += self._file.write(data)
        except OSError as error:
            raise WriteError(f"{error_reason(error)}, for a temporary copy") from error

    def __iter__(self) -> Iterator[bytes]:
        with as_write_error():
            self._file.seek(0)
            while block := self._file.read(_BLOCK) + self._file.readline():
                yield block

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()


class Draft:
    """The new contents of a file, built by calling `keep` or `replace` for each game in order.

    The result is UTF-8, unless `keep_encoding` is set.
    """

    def __init__(
        self, file: RecordFile, *, keep_encoding: bool, with_diff: bool, in_memory: bool = False
    ) -> None:
        self.file, self._keep_encoding = file, keep_encoding
        self.old, self.new, self.difference = (Spool(in_memory) for _ in range(3))
        self._differs = self._has_replaced = False
        self._comparison = None
        if with_diff:
            self._comparison = UnifiedDiff(os.fsencode(file.path), self.difference.write)

    @property
    def is_changed(self) -> bool:
        return self._differs and self._has_replaced

    def lock(self) -> AbstractContextManager[None]:
        """Take the write lock early, so that no other writer changes the file before `save`."""
        return locked(self.file.path) if os.path.isfile(self.file.path) else nullcontext()

    def keep(self, game: RawGame) -> None:
        encoded = self.file.original_bytes if self._keep_encoding else self.file.utf8_bytes
        self._add(game, game.text, encoded(game.text))

    def replace(self, game: RawGame, text: str) -> None:
        self._has_replaced = True
        self._add(game, text, self.file.new_bytes(text) if self._keep_encoding else text.encode())

    def _add(self, game: RawGame, text: str, new: bytes) -> None:
        old = self.file.original_bytes(game.text)
        self._differs |= old != new
        self.new.write(new)
        self.old.write(old)
        if self._comparison:
            if self.file.encoding.is_wide:  # a diff in UTF-16 would be unreadable
                old, new = self.file.utf8_bytes(game.text), self.file.utf8_bytes(text)
            self._comparison.add(old, new)
            if game.is_last:
                self._comparison.finish()

    def require_nothing_lost(self) -> None:
        """Run the checks of `save` without writing, for a printed draft. Raises `Refused`."""
        self.file.require_rewritable(keep_encoding=self._keep_encoding)
        if self.is_changed:
            old = self.file.games_in(self.old, keep_encoding=True)
            self.file.require_nothing_lost(self.new, old, keep_encoding=self._keep_encoding)

    def save(self) -> None:
        old = self.file.games_in(self.old, keep_encoding=True)
        self.file.rewrite(self.new, old, keep_encoding=self._keep_encoding)

    def close(self) -> None:
        for spool in (self.old, self.new, self.difference):
            spool.close()
