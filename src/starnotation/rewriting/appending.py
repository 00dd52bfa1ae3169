"""Appending games to a file, all of them or none, usually without reading the whole file."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO, cast

from starnotation.files.decode import Decoder, with_lf
from starnotation.files.locks import locked
from starnotation.files.opening import open_input
from starnotation.files.replacing import append_in_place, can_replace, is_compressed, replace_file
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.registry import detect_format
from starnotation.notation.boundaries import ends_with_result
from starnotation.notation.source import Window
from starnotation.rewriting import not_a_record
from starnotation.rewriting.draft import Spool
from starnotation.rewriting.raw_game import gap_after
from starnotation.rewriting.record_file import Refused
from starnotation.rewriting.stored_game import StoredGame

_TAIL = 1 << 12
# A killed process can leave a long write unfinished, so a larger append is made to a copy of the
# file, which then replaces it.
_LONG_WRITE = 1 << 16
# If the file is this many times larger than the append, copying costs too much and is skipped.
_MAX_COPY_RATIO = 100


@contextmanager
def append_to(path: str, format: str) -> Iterator[BinaryIO]:
    """A stream whose bytes are added if the block ends without an exception.

    Raises `ValueError` if the file holds anything but that format.
    """
    with closing(Spool()) as added:
        yield cast(BinaryIO, added)
        # The lock is taken only now, so that a slow source of games keeps nobody waiting.
        try:
            with locked(path):
                _append(path, format, added)
        except Refused as refusal:
            raise Refused(f"{path} is left as it is: {refusal}") from None


def _append(path: str, format: str, added: Spool) -> None:
    if not os.path.isfile(path):
        with replace_file(path) as stream:
            stream.writelines(added)
        return
    size = os.path.getsize(path)
    separator = _separator(path, format) if size else b""
    if not added.size:
        return
    if separator is None:  # only a look at the whole file shows where its last game ends
        StoredGame(path, None, ReadOptions()).save(b"".join(added).decode())
        return
    blocks = _blocks(separator, added, is_compressed(path))
    if added.size > max(_LONG_WRITE, size // _MAX_COPY_RATIO) and can_replace(path):
        with replace_file(path, compressed=False) as stream, open(path, "rb") as old:
            shutil.copyfileobj(old, stream)
            stream.writelines(blocks)
    else:
        append_in_place(path, blocks)


def _blocks(separator: bytes, added: Spool, is_compressed: bool) -> Iterator[bytes]:
    for block in added:
        yield gzip.compress(separator + block, mtime=0) if is_compressed else separator + block
        separator = b""


def _separator(path: str, format: str) -> bytes | None:
    """Return the bytes to put before the new games, or None if the whole file must be parsed.

    Raises `Refused` if the file is not in that format.
    """
    with open_input(path) as stream:
        window = Window(decoder := Decoder(stream))
        held = detect_format(window)[-1]
        head = window.text[:_TAIL]
    if reason := not_a_record.by_start(head) or (format == "text" and not_a_record.by_name(path)):
        raise Refused(reason)
    if held != format.replace("jsonl", "json") or (format != "text" and head.lstrip()[:1] != "{"):
        raise Refused(f"what it holds is not {format}")
    is_utf8 = decoder.encoding.codec == "utf-8" and not decoder.problem
    if format == "text":
        tail = with_lf(_tail(path).decode(errors="replace"))
        return gap_after(tail).encode() if is_utf8 and ends_with_result(tail) else None
    if not is_utf8:
        raise Refused("it is not UTF-8")
    return b"" if _tail(path).endswith(b"\n") else b"\n"


def _tail(path: str) -> bytes:
    with open_input(path) as stream:
        if isinstance(stream, io.BufferedReader):
            stream.seek(max(0, os.path.getsize(path) - _TAIL))
        tail = b""
        while block := stream.read(1 << 20):
            tail = (tail + block)[-_TAIL:]
    return tail
