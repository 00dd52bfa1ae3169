"""A file that may be rewritten: the one way to do it, with every guard."""

import errno
import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from starnotation.files.decode import BOM, UNDECODED, Decoder, with_lf
from starnotation.files.encodings import Encoding
from starnotation.files.errors import ChangedMeanwhile, WriteError, as_write_error
from starnotation.files.locks import locked
from starnotation.files.opening import open_input, reader_of_chunks
from starnotation.files.paths import STANDARD_INPUT
from starnotation.files.replacing import is_compressed, replace_file
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import SplitGame, single_games, split_decoded, split_stream
from starnotation.notation.source import GameText
from starnotation.problems.problem import Problem
from starnotation.problems.wording import shortened
from starnotation.record.game import Game
from starnotation.rewriting import not_a_record
from starnotation.rewriting.raw_game import RawGame, UnclaimedText
from starnotation.rewriting.read_back import first_loss

_HEAD = 4096
_BLOCK = 1 << 20
_DECODED = re.compile(f"[^\x00-\x7f\ud800-\udfff{BOM}]")


class Refused(ValueError):
    """The file is left as it is, for the reason that is the message."""


class _Hashed(io.BufferedIOBase):
    """Passes a stream on, and keeps the digest of what has gone by."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self.hash = stream, hashlib.sha256()

    def read(self, size: int | None = -1) -> bytes:
        self.hash.update(data := self._stream.read(size))
        return data

    def read1(self, size: int = -1) -> bytes:
        self.hash.update(data := self._stream.read1(size))
        return data


class RecordFile:
    """Go through `games` to the end, then `rewrite`, as often as needed."""

    def __init__(self, path: str, options: ReadOptions, *, may_be_new: bool = False) -> None:
        self.path, self.options = path, options
        self.encoding = Encoding.of(b"", options.encoding)
        self._guess: Problem | None = None
        self._may_be_new = may_be_new
        self._digest: bytes | None = None  # of the file as last read or written, if there is one
        self._not_a_record: str | None = None
        self._ambiguous_line: str | None = None
        self._lines_read = 0
        self._has_opened = self._has_utf8_lines = self._has_other_lines = False
        self._has_games = self._has_tag_or_move = False
        self._is_exact = True

    def games(self, *, only_of_a_record: bool = True) -> Iterator[RawGame]:
        """Their texts, joined, are the whole file.

        Raises `OSError` if it cannot be read or is in another format, and `Refused` as soon as it
        shows itself to be no record, unless that does not matter.
        """
        if self._may_be_new and not os.path.exists(self.path):
            yield from self._games_in(io.BytesIO(), only_of_a_record)
            self._digest = None
        else:
            with open_input(self.path) as stream:
                yield from self._games_in(stream, only_of_a_record)

    def _games_in(self, stream: io.BufferedIOBase, only_of_a_record: bool) -> Iterator[RawGame]:
        hashed, unclaimed, written_back = _Hashed(stream), UnclaimedText(), hashlib.sha256()

        def on_block(block: str) -> None:
            self._look_at(block)
            if self._not_a_record and only_of_a_record:
                raise Refused(self._not_a_record)
            unclaimed.add(block)
            written_back.update(self.own_bytes(block))

        decoder = Decoder(hashed, self.options.encoding, on_block)
        self.encoding = decoder.encoding
        blocks = iter(decoder)
        units = single_games(split_decoded(decoder, blocks, self.path, self.options))
        for game, following in pairwise(chain(units, [None])):
            if isinstance(game, Game) and not game.source.number:
                game = GameText(game.source, None, problems=game.problems)
            if not isinstance(game, GameText):
                advice = "starnote convert --to text makes it so"
                raise OSError(f"it is not in the notation's text; {advice}")
            if following:
                text = unclaimed.take_until(following.source.line, following.source.column)
            else:
                for _ in blocks:
                    pass
                text = unclaimed.take_rest()
            self._look_at_game(game, text)
            if self._not_a_record and only_of_a_record:
                raise Refused(self._not_a_record)
            yield RawGame(game, text, following is None)
        self._guess, self._digest = decoder.problem, hashed.hash.digest()
        self._is_exact = written_back.digest() == self._digest
        is_bare = self._has_games and not self._has_tag_or_move
        if is_bare and not self.refusal and self.path != STANDARD_INPUT:
            self._not_a_record = "it has no tag and no move, so it is not plainly a record"
            if only_of_a_record:
                raise Refused(self._not_a_record)

    def _look_at(self, block: str) -> None:
        if not self._has_opened and (head := block.lstrip(f"{BOM}\r\n")[:_HEAD]):
            self._has_opened, self._not_a_record = True, not_a_record.by_start(head)
        if self.options.encoding and not block.isascii():
            self._has_utf8_lines |= bool(_DECODED.search(block))
            self._has_other_lines |= bool(UNDECODED.search(block))
            self._ambiguous_line = self._ambiguous_line or self._find_ambiguous_line(block)
        if self.options.encoding:
            self._lines_read += with_lf(block).count("\n")

    def _find_ambiguous_line(self, block: str) -> str | None:
        """The refusal for a line that reads one way in the named encoding and another in UTF-8."""
        name = self.options.encoding
        for number, line in enumerate(with_lf(block).split("\n"), self._lines_read + 1):
            if not line.isascii() and (readings := self.encoding.overlap_with_utf8(line)):
                as_named, as_utf8 = map(shortened, readings)
                return (
                    f"line {number} could be garbled: {name} reads {as_named} where UTF-8 reads "
                    f"{as_utf8}. If {name} is right, starnote convert {self.path} --encoding "
                    f"{name} --to text -o NEW.txt copies the valid games as UTF-8"
                )
        return None

    def _look_at_game(self, game: GameText, text: str) -> None:
        if not self._has_games and self.path != STANDARD_INPUT:
            self._not_a_record = self._not_a_record or not_a_record.by_name(self.path)
        self._not_a_record = self._not_a_record or not_a_record.by_text(text)
        if game.source.number:
            self._has_games = True
            self._has_tag_or_move = self._has_tag_or_move or not_a_record.has_tag_or_move(game)
        elif text.lstrip(BOM).strip() and self._may_be_new:
            self._not_a_record = self._not_a_record or "it holds no game, yet is not empty"

    def own_bytes(self, text: str) -> bytes:
        """The bytes that a piece of the file's own text came from."""
        codec = self.encoding.codec
        return text.encode(codec, "surrogateescape" if codec == "utf-8" else "replace")

    def in_utf8(self, text: str) -> bytes:
        """A piece of the file's own text, with the characters that it was read as."""
        return self.encoding.apply_fallback(text).encode(errors="replace")

    def new_bytes(self, text: str) -> bytes:
        """New text in the encoding of the file's own. Raises `WriteError` if it does not fit."""
        codec, fallback = self.encoding
        if fallback and self._has_other_lines and not self._has_utf8_lines:
            return b"".join(_line_in(fallback, line) for line in text.splitlines(keepends=True))
        try:
            return text.encode(codec)
        except UnicodeError:
            raise WriteError(f"its encoding, {codec}, cannot hold the new text") from None

    @property
    def refusal(self) -> str | None:
        """None only if the file is plainly a record, and was read as it was meant."""
        if self._not_a_record:
            return self._not_a_record
        if self._guess:
            return (
                f"line {self._guess.line} is not {self.encoding.codec.upper()}; {self._guess.help}"
            )
        return self._ambiguous_line

    def require_rewritable(self, *, in_its_encoding: bool = False) -> None:
        if self.refusal:
            raise Refused(self.refusal)
        if in_its_encoding and not self._is_exact:
            raise Refused(
                f"{self.encoding.codec} would not give its other bytes back; "
                "starnote fmt with the same --encoding makes it UTF-8"
            )

    def games_in(self, chunks: Iterable[bytes], *, in_its_encoding: bool) -> Iterator[SplitGame]:
        """The games in bytes that are meant for this file, or for a part of it."""
        codec, fallback = self.encoding
        named = (self.options.encoding and fallback) or codec
        options = replace(self.options, encoding=named if in_its_encoding else None, format="text")
        return single_games(split_stream(reader_of_chunks(chunks), self.path, options))

    def require_nothing_lost(
        self, new: Iterable[bytes], expected: Iterable[SplitGame], *, in_its_encoding: bool
    ) -> None:
        read_back = self.games_in(new, in_its_encoding=in_its_encoding)
        if loss := first_loss(expected, read_back, self.options):
            raise Refused(loss)

    def rewrite(
        self,
        new: Iterable[bytes],
        expected: Iterable[SplitGame],
        *,
        in_its_encoding: bool,
        before: bytes = b"",
        after: bytes = b"",
    ) -> None:
        """Replace the file whole. Raises `Refused` or `WriteError`, and then changes nothing.

        `new` is first parsed, and must hold everything that the `expected` games hold. `before`
        and `after` are parts of the file that stay as they are, and are not parsed again.
        """
        self.require_rewritable(in_its_encoding=in_its_encoding)
        self.require_nothing_lost(new, expected, in_its_encoding=in_its_encoding)
        written = hashlib.sha256()
        with as_write_error(), locked(self.path):
            if os.path.exists(self.path) and not os.path.isfile(self.path):
                raise OSError(errno.EINVAL, "it is not a regular file")
            if self._digest_on_disk() != self._digest:
                raise ChangedMeanwhile
            compressed = is_compressed(self.path)
            with replace_file(self.path, compressed=compressed) as stream:
                for chunk in chain([before], new, [after]):
                    written.update(chunk)
                    stream.write(chunk)
        self._digest = written.digest()

    def _digest_on_disk(self) -> bytes | None:
        if not os.path.exists(self.path):
            return None
        with open_input(self.path) as stream:
            hashed = _Hashed(stream)
            while hashed.read(_BLOCK):
                pass
        return hashed.hash.digest()


def _line_in(single_byte: str, line: str) -> bytes:
    """UTF-8, which is read under any single-byte name, if the line would not come back."""
    try:
        data = line.encode(single_byte)
    except UnicodeError:
        return line.encode()
    return data if UNDECODED.search(data.decode(errors="surrogateescape")) else line.encode()
