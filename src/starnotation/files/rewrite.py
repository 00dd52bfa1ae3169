"""Rewrite a record file: what `fmt`, `repair` and the language server do to a whole file.

A `RecordFile` cuts a file into its games as typed, and is the only code that replaces a record. A
`Draft` collects the new text game by game, and reads it back before it is saved. The new text is
always UTF-8.
"""

import codecs
import difflib
import hashlib
import io
import os
import re
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.editing.tidy import text_of, to_text
from starnotation.files.read import (
    USUAL_ENCODINGS,
    EncodingError,
    chunks_of,
    codec_for,
    decode,
    index_of,
    normalised,
    open_input,
)
from starnotation.files.replace import append_bytes, is_compressed, locked, replace_with
from starnotation.files.safeguards import (
    Refused,
    by_name,
    by_start,
    by_text,
    first_loss,
    refuse,
    shows_a_record,
)
from starnotation.formats.reading import ReadOptions, Segment, split_text, to_game, to_games
from starnotation.formats.registry import binary_format
from starnotation.notation.split import games_in
from starnotation.notation.write import TooLargeToWrite
from starnotation.paths import (
    STANDARD_INPUT,
    ChangedMeanwhile,
    RewriteWarning,
    WriteError,
    as_write_error,
    error_reason,
)
from starnotation.record.game import Game, Source
from starnotation.repairing.apply import Repair, repair
from starnotation.spelling import BOM, with_lf

HEAD_SIZE = 1 << 12
# It ends a game that has no result.
CLOSING = "\n*\n\n"
_MAX_BYTES_IN_MEMORY = 1 << 23
_CHUNK_SIZE = 1 << 16
_OTHER_FORMAT = "it is not in the notation's text; starnote convert --to text makes it so"
_LINE_END = re.compile(r"\r\n?|\n")


class Spool:
    """Bytes that can be read repeatedly, in chunks of whole writes. Many go to a temporary file."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._chunk_starts = [0]
        self.size = 0

    def write(self, data: bytes) -> None:
        if self.size - self._chunk_starts[-1] >= _CHUNK_SIZE:
            self._chunk_starts.append(self.size)
        try:
            self.size += self._file.write(data)
        except OSError as error:
            raise WriteError(f"{error_reason(error)}, for a temporary copy") from error

    def __iter__(self) -> Iterator[bytes]:
        with as_write_error():
            for start, end in pairwise([*self._chunk_starts, self.size]):
                self._file.seek(start)  # another reader may have moved it
                yield self._file.read(end - start)

    def __del__(self) -> None:
        with suppress(OSError):
            self._file.close()


class RawGame(NamedTuple):
    """A game, and its `text` up to the next game, with the file's own line ends."""

    game: Any
    text: str
    is_last: bool = False

    def with_same_line_ends(self, text: str) -> str:
        line_end = _LINE_END.search(self.text)
        return text.replace("\n", line_end[0]) if line_end else text

    def replaced_by(self, text: str) -> str:
        """Give a game's new text the line ends, byte-order mark and gap that its place needs."""
        mark = BOM if self.text.startswith(BOM) else ""
        return mark + self.with_same_line_ends(text if self.is_last else f"{text}\n")


@dataclass
class RecordFile:
    """A file to rewrite, or with `data` the bytes that stand for one.

    Once it is loaded, `old` is a copy of its bytes, and `is_recoded` says whether they would differ
    in UTF-8.
    """

    path: str
    options: ReadOptions
    data: bytes | None = None
    old: Spool = field(default_factory=Spool)

    def games(self, *, require_record: bool = True) -> Iterator[RawGame]:
        """Load the file, and yield its games. A file with none gives one that says so."""
        self.load(require_record)
        return self.cut(self.split())

    def load(self, require_record: bool = True) -> None:
        """Raises `OSError` if the file cannot be read or is in another format.

        Raises `Refused` if it cannot be decoded or, with `require_record`, is no record.
        """
        self._require_record = require_record
        with open_input(self.path) if self.data is None else io.BytesIO(self.data) as stream:
            head = stream.read(HEAD_SIZE)
            self._codec = codec_for(head, self.options.encoding)
            reason = require_record and by_start(normalised(head.decode(self._codec, "replace")))
            if not reason or self.path == STANDARD_INPUT:  # a filter passes on what it refuses
                for chunk in chain([head], chunks_of(stream)):
                    self.old.write(chunk)
        if binary_format(head, None):
            raise OSError(_OTHER_FORMAT)
        refuse(reason)
        self._require_decodable()
        first = next(self.split())
        if first.source.format != "text":
            raise OSError(_OTHER_FORMAT)
        if require_record:
            refuse(by_name(self.path))
            if first.source.number and not shows_a_record(self.split(), self.options):
                refuse("it has no game with a tag or a legal route, so it may be no record")

    def _require_decodable(self) -> None:
        named = codecs.lookup(self.options.encoding or "utf-8").name
        with suppress(EncodingError):
            # A list, since all of the file must be decoded, even after the first wide character.
            blocks = decode(self.old, "utf-8")
            if not named.startswith("utf-8") and not all([*map(str.isascii, blocks)]):
                refuse(
                    f"it is UTF-8 already, so leave out --encoding. If {named} is right, starnote "
                    f"convert {self.path} --encoding {named} --to text -o NEW.txt copies the "
                    "valid games as UTF-8"
                )
        self._digest = _digest(self.old)  # of the file as last read or written
        try:
            self.is_recoded = self._digest != _digest(map(str.encode, self._blocks()))
        except EncodingError as error:
            raise Refused(f"error[encoding]: {error}; {USUAL_ENCODINGS}") from None

    def _blocks(self) -> Iterator[str]:
        return decode(self.old, self._codec, longest=self.old.size)

    def split(self, new: Spool | None = None, *, in_runs: bool = False) -> Iterator[Segment]:
        """Split the file into games, or else a new text for it."""
        blocks = map(normalised, decode(new, "utf-8") if new else self._blocks())
        return iter(split_text(blocks, self.path, self.options, in_runs=in_runs))

    def cut(self, games: Iterable[Any]) -> Iterator[RawGame]:
        """Give each game, or anything with its `source`, its text. Together they are the file."""
        lines = chain.from_iterable(io.StringIO(block, newline="") for block in self._blocks())
        number, line, start = 1, next(lines, ""), 0
        for game, following in pairwise(chain(games, [None])):
            text = ""
            if not following:
                text = line[start:] + "".join(lines)
            else:
                if following.source.line > number:
                    text = line[start:] + "".join(islice(lines, following.source.line - number - 1))
                    number, line, start = following.source.line, next(lines), 0
                end = index_of(following.source.column, line)
                text += line[start:end]
                start = end
            refuse(self._require_record and by_text(text))
            yield RawGame(game, text, is_last=not following)

    def save(self, new: Iterable[bytes], added: bytes = b"") -> None:
        """Replace the file by `new`. Raises `WriteError`, and then changes nothing.

        `added` says that `new` is the old bytes and these, which are then only appended.
        """
        with as_write_error(), locked(self.path):
            if self._digest_on_disk() != self._digest:
                raise ChangedMeanwhile
            if added:
                append_bytes(self.path, [added], len(added))
            else:
                replace_with(self.path, new, compress=is_compressed(self.path))
        if self.is_recoded:
            message = f"{self.path} was {self._codec}, and is now UTF-8, which needs no --encoding"
            warnings.warn(message, RewriteWarning, stacklevel=1)
        self._digest, self.is_recoded = _digest(new), False
        self.options = replace(self.options, encoding=None)

    def _digest_on_disk(self) -> bytes:
        if not os.path.exists(self.path):
            return _digest([])
        if not os.path.isfile(self.path):
            raise OSError("it is not a regular file")
        with open_input(self.path) as stream:
            return _digest(chunks_of(stream))


def _digest(chunks: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()


class Draft:
    """The new text of a file, built by a call of `add` for each game in order.

    `mended` has the numbers of the games that are meant to change from invalid to valid.
    """

    def __init__(self, file: RecordFile, *, with_diff: bool = False) -> None:
        self.file = file
        self.new = Spool()
        self.is_changed = False
        self.mended: set[int] = set()
        self.difference = _Diff(file.path) if with_diff else ()

    def add(self, old: RawGame, new: str) -> None:
        self.is_changed |= new != old.text
        self.new.write(new.encode())
        if isinstance(self.difference, _Diff):
            self.difference.add(old, new)

    def require_nothing_lost(self) -> None:
        """Read the new text back, and raise `Refused` unless it has the same games."""
        file = self.file
        refuse(first_loss(file.split(), file.split(self.new), file.options, self.mended))

    def save(self) -> None:
        """Raises `Refused` or `WriteError`, and then changes nothing."""
        self.require_nothing_lost()
        self.file.save(self.new)


# Changed lines with at most six others between them, and three lines of context around them.
_HUNK = re.compile(rb" {0,3}[-+]+(?: {1,6}[-+]+)* {0,3}")
# It ends a stored line that has no line end. The byte 0xff is never in UTF-8.
_NO_LINE_END = b"\xff\n"
# difflib is quadratic, so a larger game is shown as one replaced block.
_MAX_LINES_COMPARED = 2000


class _Diff:
    """A unified diff. difflib compares each game, so the cost is linear in the size of the file."""

    def __init__(self, name: str) -> None:
        self._heading = os.fsencode(f"--- {name}\n+++ {name}\n")
        self._old, self._new = bytearray(), bytearray()
        self._lines = Spool()  # every line of both texts, after its sign: a space, - or +
        self._signs = bytearray()

    def add(self, old: RawGame, new: str) -> None:
        self._old += old.text.encode()
        self._new += new.encode()
        if not old.is_last and not (self._old.endswith(b"\n") and self._new.endswith(b"\n")):
            return  # the next game shares a line with this one
        before, after = io.BytesIO(self._old).readlines(), io.BytesIO(self._new).readlines()
        self._old, self._new = bytearray(), bytearray()
        changes: Iterable[Any] = [("replace", 0, None, 0, None)]
        if before == after or len(before) <= _MAX_LINES_COMPARED:
            changes = difflib.SequenceMatcher(None, before, after).get_opcodes()
        for kind, old_start, old_end, new_start, new_end in changes:
            if kind == "equal":
                self._add_lines(b" ", before[old_start:old_end])
            else:
                self._add_lines(b"-", before[old_start:old_end])
                self._add_lines(b"+", after[new_start:new_end])

    def _add_lines(self, sign: bytes, lines: list[bytes]) -> None:
        self._signs += sign * len(lines)
        for line in lines:
            self._lines.write(sign + line if line.endswith(b"\n") else sign + line + _NO_LINE_END)

    def __iter__(self) -> Iterator[bytes]:
        lines = chain.from_iterable(map(io.BytesIO, self._lines))
        passed = added = removed = 0
        for hunk in _HUNK.finditer(self._signs):
            if not passed:
                yield self._heading
            start, end = hunk.span()
            old = _range(start - added, hunk[0].replace(b"+", b""))
            new = _range(start - removed, hunk[0].replace(b"-", b""))
            yield b"@@ -%s +%s @@\n" % (old, new)
            for line in islice(lines, start - passed, end - passed):
                yield line.replace(_NO_LINE_END, b"\n\\ No newline at end of file\n")
            passed = end
            added += hunk[0].count(b"+")
            removed += hunk[0].count(b"-")


def _range(lines_before: int, signs: bytes) -> bytes:
    first = lines_before + 1 if signs else lines_before
    return b"%d" % first if len(signs) == 1 else b"%d,%d" % (first, len(signs))


def kept_apart(before: Game, choices: Iterable[str], text: str, options: ReadOptions) -> str:
    """Return the first of these texts of a game after which `text` can stand. Raises `Refused`.

    Both must then read as they do now: they must not merge, trade a comment or change a verdict.
    """
    expected = [before, *games_in(text)]
    for choice in choices:
        if not first_loss(expected, games_in(normalised(choice) + text), options):
            return choice
    raise Refused(f"the new text would change game {before.source.number}, or run into it")


def gap_after(text: str) -> str:
    """The newlines to add so that one blank line follows this text."""
    ending = with_lf(text[len(text.rstrip()) :])
    line_end = "\r" if text.endswith("\r") else "\n"  # an LF would only complete a CR
    return line_end * (2 - ending.count("\n"))


def separator(before: RawGame | None, text: str, options: ReadOptions) -> str:
    """What a game's new text needs in front, so that it does not run into the game before."""
    if not before:
        return ""
    choices = (before.text + end for end in ("", gap_after(before.text), CLOSING))
    chosen = kept_apart(before.game, choices, text, options)
    return before.with_same_line_ends(chosen.removeprefix(before.text))


# fmt


class FormattedGame(NamedTuple):
    """`text` is the written form. A game without one has its `game`, and if valid a `refusal`."""

    source: Source
    findings: Findings
    text: str = ""
    game: Game | None = None
    refusal: str = ""


def format_games(
    draft: Draft, ordered_map: Callable[..., Iterable[list[FormattedGame]]] = map
) -> Iterator[FormattedGame]:
    """Fill the draft with each valid game in the written form, and yield what became of each."""
    file = draft.file
    file.load()
    runs = ordered_map(partial(_format_segment, file.options), file.split(in_runs=True))
    kept = None  # the game before, if it was left as it is
    for number, raw in enumerate(file.cut(chain.from_iterable(runs)), 1):
        formatted: FormattedGame = raw.game
        if formatted.source.number:  # each run counts from 1
            formatted.findings.source.number = number
        text = formatted.text
        gap = gap_after(kept.text) if kept else ""
        try:
            if text and kept:
                kept_apart(kept.game, [kept.text + gap], text, file.options)
        except Refused as refusal:
            formatted = formatted._replace(game=games_in(text)[0], refusal=str(refusal))
        if formatted.game:
            draft.add(raw, raw.text)
            kept = RawGame(formatted.game, raw.text)
        else:
            draft.add(raw, gap + text if raw.is_last else f"{gap}{text}\n")
            kept = None
        yield formatted
    draft.is_changed |= file.is_recoded


def _format_segment(options: ReadOptions, segment: Segment) -> list[FormattedGame]:
    formatted = []
    for game in to_games([segment], options):
        verdict = check(game)
        text = refusal = ""
        try:
            text = text_of(verdict) if verdict.valid else ""
        except TooLargeToWrite as error:
            refusal = str(error)
        findings = Findings.of(verdict, in_full=False)
        formatted.append(
            FormattedGame(game.source, findings, text, None if text else game, refusal)
        )
    return formatted


def formatted_text(text: str) -> str:
    """Return what `starnote fmt -` prints for this text. Raises `Refused`."""
    draft = Draft(RecordFile(STANDARD_INPUT, ReadOptions(), text.encode(errors="surrogatepass")))
    try:
        deque(format_games(draft), 0)
    except OSError as error:  # the text is in another format
        raise Refused(str(error)) from None
    draft.require_nothing_lost()
    return b"".join(draft.new).decode()


# repair


def repair_games(draft: Draft, *, require_record: bool) -> Iterator[tuple[Verdict, Repair]]:
    """Fill the draft, and yield each game's verdict with the outcome of its repair."""
    options = draft.file.options
    kept = None  # the game before, if it was left as it is
    for number, game in enumerate(draft.file.games(require_record=require_record), 1):
        verdict = check(to_game(game.game, options))
        outcome = Repair(verdict.game, True) if verdict.valid else repair(verdict)
        if outcome.changes:
            draft.mended.add(number)
            draft.add(game, repaired_text(kept, game, outcome, options))
            kept = None
        else:
            draft.add(game, game.text)
            kept = game
        yield verdict, outcome


def repaired_text(
    before: RawGame | None, game: RawGame, outcome: Repair, options: ReadOptions
) -> str:
    """The text that replaces a game which follows `before`. Raises `Refused`."""
    text = to_text(outcome.game)
    return separator(before, text, options) + game.replaced_by(text)
