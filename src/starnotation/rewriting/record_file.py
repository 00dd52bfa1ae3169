"""Read a record file and rewrite it safely. No other code replaces a record."""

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

_HEAD_SIZE = 4096
_BLOCK_SIZE = 1 << 20
_VALID_NON_ASCII = re.compile(f"[^\x00-\x7f\ud800-\udfff{BOM}]")


class Refused(ValueError):
    """The file was not rewritten. The message says why."""


class _HashingReader(io.BufferedIOBase):
    """A stream that hashes the bytes as they are read."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream, self.hash = stream, hashlib.sha256()

    def read(self, size: int | None = -1) -> bytes:
        self.hash.update(data := self._stream.read(size))
        return data

    def read1(self, size: int = -1) -> bytes:
        self.hash.update(data := self._stream.read1(size))
        return data


class RecordFile:
    """Iterate over `games` to the end before calling `rewrite`, which may be called repeatedly."""

    def __init__(self, path: str, options: ReadOptions, *, may_be_new: bool = False) -> None:
        self.path, self.options = path, options
        self.encoding = Encoding.of(b"", options.encoding)
        self._encoding_warning: Problem | None = None
        self._may_be_new = may_be_new
        self._digest: bytes | None = None  # of the file as last read or written, if there is one
        self._why_not_a_record: str | None = None
        self._ambiguous_line: str | None = None
        self._lines_read = 0
        self._has_seen_start = self._has_utf8_lines = self._has_other_lines = False
        self._has_games = self._has_tag_or_move = False
        self._round_trips = True

    def games(self, *, require_record: bool = True) -> Iterator[RawGame]:
        """Yield the games with their raw texts, which together make up the whole file.

        Raises `OSError` if the file cannot be read or is in another format. With `require_record`,
        raises `Refused` as soon as the file turns out to be something other than a record.
        """
        if self._may_be_new and not os.path.exists(self.path):
            yield from self._games_in(io.BytesIO(), require_record)
            self._digest = None
        else:
            with open_input(self.path) as stream:
                yield from self._games_in(stream, require_record)

    def _games_in(self, stream: io.BufferedIOBase, require_record: bool) -> Iterator[RawGame]:
        hashed, unclaimed, written_back = _HashingReader(stream), UnclaimedText(), hashlib.sha256()

        def on_block(block: str) -> None:
            self._inspect_block(block)
            if self._why_not_a_record and require_record:
                raise Refused(self._why_not_a_record)
            unclaimed.add(block)
            written_back.update(self.original_bytes(block))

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
            self._inspect_game(game, text)
            if self._why_not_a_record and require_record:
                raise Refused(self._why_not_a_record)
            yield RawGame(game, text, following is None)
        self._encoding_warning, self._digest = decoder.problem, hashed.hash.digest()
        self._round_trips = written_back.digest() == self._digest
        is_only_prose = self._has_games and not self._has_tag_or_move
        if is_only_prose and not self.refusal and self.path != STANDARD_INPUT:
            self._why_not_a_record = "it has no tag and no move, so it is not plainly a record"
            if require_record:
                raise Refused(self._why_not_a_record)

    def _inspect_block(self, block: str) -> None:
        if not self._has_seen_start and (head := block.lstrip(f"{BOM}\r\n")[:_HEAD_SIZE]):
            self._has_seen_start, self._why_not_a_record = True, not_a_record.by_start(head)
        if self.options.encoding and not block.isascii():
            self._has_utf8_lines |= bool(_VALID_NON_ASCII.search(block))
            self._has_other_lines |= bool(UNDECODED.search(block))
            self._ambiguous_line = self._ambiguous_line or self._find_ambiguous_line(block)
        if self.options.encoding:
            self._lines_read += with_lf(block).count("\n")

    def _find_ambiguous_line(self, block: str) -> str | None:
        """Describe the first line that reads differently in the named encoding and in UTF-8."""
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

    def _inspect_game(self, game: GameText, text: str) -> None:
        if not self._has_games and self.path != STANDARD_INPUT:
            self._why_not_a_record = self._why_not_a_record or not_a_record.by_name(self.path)
        self._why_not_a_record = self._why_not_a_record or not_a_record.by_text(text)
        if game.source.number:
            self._has_games = True
            self._has_tag_or_move = self._has_tag_or_move or not_a_record.has_tag_or_move(game)
        elif text.lstrip(BOM).strip() and self._may_be_new:
            self._why_not_a_record = self._why_not_a_record or "it holds no game, yet is not empty"

    def original_bytes(self, text: str) -> bytes:
        """Return the bytes from which this piece of the file was decoded."""
        codec = self.encoding.codec
        return text.encode(codec, "surrogateescape" if codec == "utf-8" else "replace")

    def utf8_bytes(self, text: str) -> bytes:
        """Encode a piece of the file as UTF-8, with the characters that it was read as."""
        return self.encoding.apply_fallback(text).encode(errors="replace")

    def new_bytes(self, text: str) -> bytes:
        """Encode new text in the file's encoding. Raises `WriteError` if it does not fit."""
        codec, fallback = self.encoding
        if fallback and self._has_other_lines and not self._has_utf8_lines:
            return b"".join(_encode_line(fallback, line) for line in text.splitlines(keepends=True))
        try:
            return text.encode(codec)
        except UnicodeError:
            raise WriteError(f"its encoding, {codec}, cannot hold the new text") from None

    @property
    def refusal(self) -> str | None:
        """The reason not to rewrite the file, or None for a record whose encoding is certain."""
        if self._why_not_a_record:
            return self._why_not_a_record
        if warning := self._encoding_warning:
            return f"line {warning.line} is not {self.encoding.codec.upper()}; {warning.help}"
        return self._ambiguous_line

    def require_rewritable(self, *, keep_encoding: bool = False) -> None:
        if self.refusal:
            raise Refused(self.refusal)
        if keep_encoding and not self._round_trips:
            raise Refused(
                f"{self.encoding.codec} would not give its other bytes back; "
                "starnote fmt with the same --encoding makes it UTF-8"
            )

    def games_in(self, chunks: Iterable[bytes], *, keep_encoding: bool) -> Iterator[SplitGame]:
        """Split bytes into games as if they were this file's contents."""
        codec, fallback = self.encoding
        named = (self.options.encoding and fallback) or codec
        options = replace(self.options, encoding=named if keep_encoding else None, format="text")
        return single_games(split_stream(reader_of_chunks(chunks), self.path, options))

    def require_nothing_lost(
        self, new: Iterable[bytes], expected: Iterable[SplitGame], *, keep_encoding: bool
    ) -> None:
        read_back = self.games_in(new, keep_encoding=keep_encoding)
        if loss := first_loss(expected, read_back, self.options):
            raise Refused(loss)

    def rewrite(
        self,
        new: Iterable[bytes],
        expected: Iterable[SplitGame],
        *,
        keep_encoding: bool,
        before: bytes = b"",
        after: bytes = b"",
    ) -> None:
        """Replace the file whole. Raises `Refused` or `WriteError`, and then changes nothing.

        `new` is first parsed, and must hold everything that the `expected` games hold. `before`
        and `after` are parts of the file that stay as they are, and are not parsed again.
        """
        self.require_rewritable(keep_encoding=keep_encoding)
        self.require_nothing_lost(new, expected, keep_encoding=keep_encoding)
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
            hashed = _HashingReader(stream)
            while hashed.read(_BLOCK_SIZE):
                pass
        return hashed.hash.digest()


def _encode_line(single_byte: str, line: str) -> bytes:
    """Use the single-byte encoding if the line would read back the same, and otherwise UTF-8."""
    try:
        data = line.encode(single_byte)
    except UnicodeError:
        return line.encode()
    return data if UNDECODED.search(data.decode(errors="surrogateescape")) else line.encode()
