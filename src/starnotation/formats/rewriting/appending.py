"""Adding games at the end of a file, all of them or none, without reading all that it has."""

import gzip
import io
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO, cast

from starnotation import files
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.recognise import recognise
from starnotation.formats.rewriting import foreign
from starnotation.formats.rewriting.draft import Spool
from starnotation.formats.rewriting.record_file import Refused
from starnotation.formats.rewriting.stored_game import StoredGame
from starnotation.formats.rewriting.verbatim import gap_after
from starnotation.notation.decode import Decoder, with_lf
from starnotation.notation.source import Window
from starnotation.notation.terminals import COMMENT, RESULT

_TAIL = 1 << 12
_ENDS_WITH_A_RESULT = re.compile(rf"[a-y][0-9]+[!?]*(?: {COMMENT})*\s+{RESULT}(?: {COMMENT})*\s*\Z")


@contextmanager
def append_to(path: str, format: str) -> Iterator[BinaryIO]:
    """A stream whose bytes are added if the block ends without an exception.

    Raises `ValueError` if the file holds anything but that format.
    """
    with closing(Spool()) as added:
        yield cast(BinaryIO, added)
        if not os.path.isfile(path) or not os.path.getsize(path):
            with files.replace_file(path) as stream:
                stream.writelines(added)
            return
        try:
            lead = _lead(path, format)
            if lead is None:  # where the last game ends takes a look at all of the file
                StoredGame(path, None, ReadOptions()).save(b"".join(added).decode())
            else:
                _add(path, lead, added)
        except Refused as refusal:
            raise Refused(f"{path} is left as it is: {refusal}") from None


def _lead(path: str, format: str) -> bytes | None:
    """What must stand between the file and more of its kind, if its end shows that."""
    with files.open_input(path) as stream:
        window = Window(decoder := Decoder(stream))
        held = recognise(window)[-1]
        head = window.text[:_TAIL]
    if reason := foreign.by_opening(head) or (format == "text" and foreign.by_name(path)):
        raise Refused(reason)
    if held != format.replace("jsonl", "json") or (format != "text" and head.lstrip()[:1] != "{"):
        raise Refused(f"what it holds is not {format}")
    is_utf8 = decoder.encoding.codec == "utf-8" and not decoder.problem
    if format == "text":
        tail = with_lf(_tail(path).decode(errors="replace"))
        return gap_after(tail).encode() if is_utf8 and _ENDS_WITH_A_RESULT.search(tail) else None
    if not is_utf8:
        raise Refused("it is not UTF-8")
    return b"" if _tail(path).endswith(b"\n") else b"\n"


def _tail(path: str) -> bytes:
    with files.open_input(path) as stream:
        if isinstance(stream, io.BufferedReader):
            stream.seek(max(0, os.path.getsize(path) - _TAIL))
        tail = b""
        while block := stream.read(1 << 20):
            tail = (tail + block)[-_TAIL:]
    return tail


def _add(path: str, lead: bytes, added: Spool) -> None:
    is_compressed, size = files.is_compressed(path), os.path.getsize(path)
    try:
        with open(path, "ab") as stream:
            for block in added:
                stream.write(
                    gzip.compress(lead + block, mtime=0) if is_compressed else lead + block
                )
                lead = b""
            stream.flush()
            os.fsync(stream.fileno())
    except BaseException:
        if os.path.getsize(path) > size:
            os.truncate(path, size)
        raise
