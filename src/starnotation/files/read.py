"""Open a file, decode it, and read its games one at a time.

Decoding is strict, and nothing is guessed. A byte-order mark of UTF-8 or UTF-16 names the encoding;
without one it is the encoding that the caller names, or else UTF-8. A *block* is some whole lines
of the decoded text.
"""

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import IO, Any, BinaryIO, cast

from starnotation.formats.reading import ReadOptions, Segment, split_text, to_games
from starnotation.formats.registry import binary_format
from starnotation.notation.split import why_not_text
from starnotation.paths import STANDARD_INPUT, StrPath, files_in
from starnotation.problems.problem import Problem, Span
from starnotation.record.game import MAX_BYTES, Game, Source
from starnotation.spelling import BOM, with_lf

GZIP_MAGIC = b"\x1f\x8b"
USUAL_ENCODINGS = (
    "try --encoding windows-1252 (Western European) or --encoding gbk (Chinese); others are "
    "windows-1250, windows-1251, big5, shift_jis, euc-kr and utf-16-le. If the file has a "
    "byte-order mark, correct the line in a text editor instead"
)
_READ_SIZE = 1 << 16
_LEADING_BOMS = re.compile(f"(?m)^{BOM}+")


def read_games(
    path: StrPath | IO[Any],
    *,
    encoding: str | None = None,
    tags: Mapping[str, str] | None = None,
    format: str | None = None,
    coordinates: str | None = None,
    match: str | None = None,
    keys: Sequence[str] = (),
    holes: Sequence[str] | None = None,
) -> Iterator[Game]:
    """Yield the games of a file, a folder or a file object, one at a time.

    `tags` are supplied to games that lack them. Raises `OSError` if a file cannot be read. An
    error in a record, or in its encoding, raises nothing; `check` reports it.
    """
    options = ReadOptions(
        encoding, tags or {}, format, coordinates=coordinates, match=match, keys=keys, holes=holes
    )
    if hasattr(path, "read"):
        return to_games(_split_file_object(path, options), options)
    if not isinstance(path, str | bytes | os.PathLike):
        raise ValueError(f"expected one path or a file object, not {type(path).__name__}")
    files = (split_file(name, options) for name in files_in(os.fsdecode(path)))
    return to_games(chain.from_iterable(files), options)


def parse_games(
    data: str | bytes | dict[str, Any] | list[Any], *, tags: Mapping[str, str] | None = None
) -> Iterator[Game]:
    """Yield the games in a string, in the bytes of a file, or in what `to_json` gives."""
    if isinstance(data, dict | list):
        import json

        try:
            return read_games(io.StringIO(json.dumps(data)), tags=tags, format="json")
        except TypeError as error:
            raise ValueError(f"this is not JSON: {error}") from None
    if isinstance(data, str):
        return read_games(io.StringIO(data), tags=tags)
    if isinstance(data, bytes | bytearray | memoryview):
        return read_games(io.BytesIO(data), tags=tags)
    raise ValueError("parse_games takes text, bytes or JSON's values; read_games reads a file")


def split_file(
    path: StrPath,
    options: ReadOptions,
    *,
    in_runs: bool = False,
    watch: Callable[[BinaryIO], object] = id,
) -> Iterator[Segment]:
    """Yield the file's games, some of them in runs if `in_runs`. Raises `OSError`."""
    with open_input(path, watch) as stream:
        yield from split_stream(stream, os.fspath(path), options, in_runs=in_runs)


def _split_file_object(file: Any, options: ReadOptions) -> Iterator[Segment]:
    if isinstance(file.read(0), str):  # decoded already
        options = replace(options, encoding=None)
    name = getattr(file, "name", "")
    with _decompressed(file) as stream:
        yield from split_stream(stream, name if isinstance(name, str) else "", options)


def split_stream(
    stream: io.BufferedReader, name: str, options: ReadOptions, *, in_runs: bool = False
) -> Iterator[Segment]:
    """Yield the stream's games. If it cannot be decoded, the last is a placeholder that says so.

    The error interrupts the format's reader, which therefore never sees a false end of the file.
    """
    head = stream.peek(_READ_SIZE)
    row = binary_format(head, options.format)
    if row:
        yield from row.load(row.reader)(stream, name, options)
        return
    try:
        yield from split_text(text_in(stream, options.encoding), name, options, in_runs=in_runs)
    except EncodingError as error:
        # No encoding would help a picture or a document. Zeros alone may be wide characters.
        reason = why_not_text(head.replace(b"\0", b"").decode("latin-1"))
        if reason:
            yield Game.absent(name, reason)
        else:
            problem = Problem("encoding", str(error), Span(error.line, 1), help=USUAL_ENCODINGS)
            yield Game.unreadable(Source(name, None), problem)


# Opening


@contextmanager
def open_input(
    path: StrPath, watch: Callable[[BinaryIO], object] = id
) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`, and decompress gzip. Raises `OSError`.

    `watch` receives the underlying file, whose position shows the progress of reading.
    """
    with ExitStack() as stack:
        if path != STANDARD_INPUT:
            file: BinaryIO = stack.enter_context(open(path, "rb"))
        elif sys.stdin:
            file = sys.stdin.buffer
        else:
            raise OSError(errno.EBADF, "standard input is closed")
        watch(file)
        yield stack.enter_context(_decompressed(file))


@contextmanager
def _decompressed(file: Any) -> Iterator[io.BufferedReader]:
    stream = file if isinstance(file, io.BufferedReader) else io.BufferedReader(_RawAdapter(file))
    if not stream.peek(2).startswith(GZIP_MAGIC):
        yield stream
        return
    import gzip
    import zlib

    try:
        yield cast(io.BufferedReader, gzip.GzipFile(fileobj=stream))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OSError(f"the gzip data is damaged or cut short ({error})") from error


class _RawAdapter(io.RawIOBase):
    """Wraps any object whose `read` returns bytes or text, and never closes it."""

    def __init__(self, file: Any) -> None:
        self._file, self._pending = file, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._file.read(len(buffer))
        if isinstance(data, str):
            data = data.encode(errors="surrogatepass")
        size = min(len(data), len(buffer))
        buffer[:size], self._pending = data[:size], data[size:]
        return size


# Decoding


class EncodingError(OSError):
    """A line of the file is not in its encoding."""

    def __init__(self, line: int, codec: str) -> None:
        name = codec.upper()
        super().__init__(f"line {line} is not {name}; name the file's encoding with --encoding")
        self.line = line


def text_in(stream: io.BufferedIOBase, named: str | None = None) -> Iterator[str]:
    """Yield the stream's blocks as the readers want them. Raises `EncodingError`."""
    head = stream.read(4)
    return map(normalised, decode(chain([head], chunks_of(stream)), codec_for(head, named)))


def chunks_of(stream: io.BufferedIOBase) -> Iterator[bytes]:
    """Yield the bytes as they arrive, so that a slow pipe holds nothing back."""
    return iter(lambda: stream.read1(_READ_SIZE), b"")


def codec_for(head: bytes, named: str | None) -> str:
    """The encoding of a file that starts with `head`. A byte-order mark outweighs the name."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if not head.startswith(codecs.BOM_UTF32_LE):  # which begins in the same way
            return "utf-16"
    elif head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    return named or "utf-8"


def decode(chunks: Iterable[bytes], codec: str, longest: int = MAX_BYTES) -> Iterator[str]:
    """Yield blocks that have the file's own line ends. Raises `EncodingError`.

    To bound memory, a line of more than `longest` characters comes in pieces.
    """
    line, unfinished = 1, ""
    try:
        for text in codecs.iterdecode(chunks, codec):
            text = unfinished + text
            # A CR at the very end may be the first half of a CRLF.
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            if len(text) - end > longest:
                end = len(text) - 1
            block, unfinished = text[:end], text[end:]
            line += with_lf(block).count("\n")
            yield block
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            unfinished += error.object[: error.start].decode(error.encoding, "ignore")
        raise EncodingError(line + with_lf(unfinished).count("\n"), codec) from None
    yield unfinished


def normalised(block: str) -> str:
    """Give a block LF line ends, and drop the byte-order marks of files that were joined."""
    block = with_lf(block)
    return _LEADING_BOMS.sub("", block) if BOM in block else block


def index_of(column: int, line: str) -> int:
    """Find a column in a line as it was before `normalised`. Column 1 takes in the marks."""
    marks = len(line) - len(line.lstrip(BOM))
    return marks + column - 1 if column > 1 else 0
