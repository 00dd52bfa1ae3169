"""A game's exact text in its file, and what must separate it from a new game.

Read a record file and rewrite it safely. No other code replaces a record.

A unified diff made game by game, so that its cost is linear in the size of the file.

The new contents of a file, collected in temporary files so that memory stays small.

What `fmt` does: put each valid game of a file in the written form.

What `repair` does to a file: repair its broken games, and keep the bytes of the rest.

What `fmt` and `repair` do, for text that an editor holds. No file is read or written.

Load one game from a file, and save it back without changing the other games.
"""

import errno
import hashlib
import io
import os
import re
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.verdict import Findings, Verdict
from starnotation.editing.tidy import text_of, to_text
from starnotation.files import safeguards as not_a_record
from starnotation.files.decode import BOM, UNDECODED, Decoder, with_lf
from starnotation.files.encodings import Encoding
from starnotation.files.read import open_input, reader_of_chunks
from starnotation.files.replace import hard_link_warning, is_compressed, locked, replace_file
from starnotation.files.safeguards import first_loss
from starnotation.formats.reading import (
    ReadOptions,
    SplitGame,
    single_games,
    split_decoded,
    split_stream,
    to_game,
)
from starnotation.notation.source import GameText
from starnotation.notation.split import games_in
from starnotation.notation.write import TooLargeToWrite
from starnotation.paths import (
    STANDARD_INPUT,
    ChangedMeanwhile,
    WriteError,
    as_write_error,
    error_reason,
)
from starnotation.problems.problem import Problem
from starnotation.problems.wording import shortened
from starnotation.record.game import Game, Source
from starnotation.repairing.apply import Repair, repair_with_tags

_LINE_END = re.compile(r"\r\n?|\n")


class RawGame(NamedTuple):
    """`text` runs up to the next game, with the file's line endings and undecoded bytes."""

    game: GameText
    text: str
    is_last: bool

    def with_same_line_endings(self, text: str) -> str:
        line_end = _LINE_END.search(self.text)
        return text.replace("\n", line_end[0]) if line_end else text

    @property
    def byte_order_mark(self) -> str:
        """The byte-order mark that it starts with, if any."""
        return BOM if self.text.startswith(BOM) else ""


class UnclaimedText:
    """A buffer of the text that has been read but not yet assigned to a game."""

    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._text, self._start = "", 0
        self._line, self._column = 1, 1

    def add(self, block: str) -> None:
        self._blocks.append(block)

    def take_rest(self) -> str:
        return self._text[self._start :] + "".join(self._blocks)

    def take_until(self, line: int, column: int) -> str:
        if self._blocks:
            self._text, self._start, self._blocks = self.take_rest(), 0, []
        start = end = self._start
        for line_end in islice(_LINE_END.finditer(self._text, start), line - self._line):
            end, self._column = line_end.end(), 1
        while self._column == 1 < column and self._text.startswith(BOM, end):
            end += 1  # the parser's columns do not count byte-order marks
        end += column - self._column
        self._start, self._line, self._column = end, line, column
        return self._text[start:end]


def stays_apart(before: str, game: str) -> bool:
    """Whether `game` would still be parsed as a separate, whole game if it followed `before`."""
    return _second_game(before, game) == game


def _second_game(before: str, game: str) -> str:
    games = games_in(with_lf(UNDECODED.sub("?", before)) + game)
    return games[-1].source.text if len(games) > 1 else ""


def gap_after(text: str) -> str:
    """The newlines to add so that one blank line follows this text."""
    ending = with_lf(text[len(text.rstrip()) :])
    return "\n" * max(0, 2 - ending.count("\n"))


def separator_before(before: str, game: str, *, is_closed: bool = False) -> str:
    """The text to put between two games. `is_closed` says that the first ends with a result."""
    # The encoding is chosen line by line, so a new game must not share a line that is not UTF-8.
    separator = "\n" if UNDECODED.search(before) and not before.endswith(("\n", "\r")) else ""
    # Close `before` with "*" only if the games would merge. Its trailing prose may be read as part
    # of the new game (hence `endswith`), because a "*" after that prose would be an error.
    if not before or is_closed or _second_game(before + separator, game).endswith(game):
        return separator
    return "\n*\n\n"


_HEAD_SIZE = 4096
_HASHED_AT_ONCE = 1 << 20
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
            while hashed.read(_HASHED_AT_ONCE):
                pass
        return hashed.hash.digest()


def _encode_line(single_byte: str, line: str) -> bytes:
    """Use the single-byte encoding if the line would read back the same, and otherwise UTF-8."""
    try:
        data = line.encode(single_byte)
    except UnicodeError:
        return line.encode()
    return data if UNDECODED.search(data.decode(errors="surrogateescape")) else line.encode()


_CONTEXT = 3
# difflib is quadratic, so a larger change is shown as one replaced block.
_MAX_LINE_PAIRS = 400_000


class UnifiedDiff:
    """Give `add` the old and new bytes of each part in turn, then call `finish`."""

    def __init__(self, name: bytes, write: Callable[[bytes], object]) -> None:
        self._heading, self._write = b"--- %s\n+++ %s\n" % (name, name), write
        self._old, self._new = bytearray(), bytearray()
        self._old_lines = self._new_lines = 0  # before the hunk
        self._hunk: list[bytes] = []
        self._unchanged: deque[bytes] = deque()

    def add(self, old: bytes, new: bytes) -> None:
        self._old += old
        self._new += new
        if self._old.endswith(b"\n") and self._new.endswith(b"\n"):
            self._compare()

    def finish(self) -> None:
        self._compare()
        self._end_hunk()

    def _compare(self) -> None:
        old, new = (io.BytesIO(data).readlines() for data in (self._old, self._new))
        self._old, self._new = bytearray(), bytearray()
        for line in _diff_lines(old, new):
            if line.startswith(b" "):
                self._add_unchanged(line)
            else:
                self._hunk += [*self._unchanged, line]
                self._unchanged.clear()

    def _add_unchanged(self, line: bytes) -> None:
        self._unchanged.append(line)
        if len(self._unchanged) > 2 * _CONTEXT:
            self._end_hunk()
        while not self._hunk and len(self._unchanged) > _CONTEXT:
            self._unchanged.popleft()
            self._old_lines += 1
            self._new_lines += 1

    def _end_hunk(self) -> None:
        if not self._hunk:
            return
        hunk, self._hunk = self._hunk, []
        hunk += [self._unchanged.popleft() for _ in range(min(_CONTEXT, len(self._unchanged)))]
        old, new = (sum(not line.startswith(sign) for line in hunk) for sign in (b"+", b"-"))
        ranges = _range(self._old_lines, old), _range(self._new_lines, new)
        self._write(self._heading + b"@@ -%s +%s @@\n" % ranges)
        for line in hunk:
            self._write(
                line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
            )
        self._heading = b""
        self._old_lines += old
        self._new_lines += new


def _range(before: int, count: int) -> bytes:
    return b"%d" % (before + 1) if count == 1 else b"%d,%d" % (before + bool(count), count)


def _diff_lines(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    head = _common_prefix_length(old, new)
    tail = _common_prefix_length(old[head:][::-1], new[head:][::-1])
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(len(removed), len(added), 0)]
    if 0 < len(removed) * len(added) <= _MAX_LINE_PAIRS:
        blocks = [*SequenceMatcher(None, removed, added).get_matching_blocks()]
    yield from (b" " + line for line in old[:head])
    old_at = new_at = 0
    for old_start, new_start, size in blocks:
        yield from (b"-" + line for line in removed[old_at:old_start])
        yield from (b"+" + line for line in added[new_at:new_start])
        old_at, new_at = old_start + size, new_start + size
        yield from (b" " + line for line in removed[old_start:old_at])
    yield from (b" " + line for line in old[len(old) - tail :])


def _common_prefix_length(one: list[bytes], other: list[bytes]) -> int:
    return sum(takewhile(bool, map(bytes.__eq__, one, other)))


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


_BATCH_SIZE = 32
_RUNS_TOGETHER = "tidied, it would run into the game before it, which is left as it is"


class FormattedGame(NamedTuple):
    """`text` is the written form. A valid game that is left as it is has a `refusal` instead."""

    game: RawGame
    findings: Findings
    text: str = ""
    refusal: str = ""


Work = Callable[[list[RawGame]], list[FormattedGame]]


def format_games(
    draft: Draft,
    map_batches: Callable[[Work, Iterator[list[RawGame]]], Iterable[list[FormattedGame]]],
) -> Iterator[FormattedGame]:
    """Fill the draft, and yield what became of each game."""
    games = draft.file.games(require_record=draft.file.path != STANDARD_INPUT)
    batches = iter(lambda: list(islice(games, _BATCH_SIZE)), [])
    kept = ""  # the game before, if it was left as it is
    for tidied in chain.from_iterable(
        map_batches(partial(_format_batch, draft.file.options), batches)
    ):
        game, text = tidied.game, tidied.text
        gap = gap_after(kept) if kept else ""
        if text and (not kept or stays_apart(kept + gap, text)):
            draft.replace(game, gap + text + ("" if game.is_last else "\n"))
            kept = ""
            yield tidied
        else:
            draft.keep(game)
            kept = game.text
            yield tidied._replace(text="", refusal=_RUNS_TOGETHER) if text else tidied


def _format_batch(options: ReadOptions, batch: list[RawGame]) -> list[FormattedGame]:
    return [_format_game(options, game) for game in batch]


def _format_game(options: ReadOptions, game: RawGame) -> FormattedGame:
    verdict = check(to_game(game.game, options))
    findings = Findings.of(verdict, in_full=False)
    try:
        return FormattedGame(game, findings, text_of(verdict) if verdict.valid else "")
    except TooLargeToWrite as error:
        return FormattedGame(game, findings, refusal=str(error))


def repair_games(draft: Draft, *, require_record: bool) -> Iterator[tuple[Verdict, Repair]]:
    """Fill the draft, and yield each game's verdict with the outcome of its repair."""
    options, before = draft.file.options, ""
    for game in draft.file.games(require_record=require_record):
        verdict = check(to_game(game.game, options))
        outcome = repair_with_tags(verdict, options.supply_tags)
        if outcome.changes:
            mended = to_text(outcome.game)
            # The game's leading prose is now a comment, which could attach to the previous game.
            text = separator_before(before, mended) + mended + ("" if game.is_last else "\n")
            before = game.byte_order_mark + game.with_same_line_endings(text)
            draft.replace(game, before)
        else:
            before = game.text
            draft.keep(game)
        yield verdict, outcome


class _RecordText(RecordFile):
    def __init__(self, text: str) -> None:
        super().__init__(STANDARD_INPUT, ReadOptions())
        self._text = text

    def games(self, *, require_record: bool = True) -> Iterator[RawGame]:
        return self._games_in(io.BytesIO(self._text.encode()), require_record)


def formatted_text(text: str) -> str:
    """Return what `starnote fmt -` prints for this text. Raises `Refused`."""
    if UNDECODED.search(text):
        raise Refused("it has a character that is not valid Unicode")
    draft = Draft(_RecordText(text), keep_encoding=False, with_diff=False, in_memory=True)
    with closing(draft):
        try:
            for _ in format_games(draft, map):
                pass
        except OSError as error:  # the text is in another format
            raise Refused(str(error)) from None
        draft.require_nothing_lost()
        return b"".join(draft.new).decode() if draft.is_changed else text


def repaired_text(before: str, game: GameText, outcome: Repair, *, is_last: bool) -> str:
    """Return the replacement for a game that follows the text `before`. Raises `Refused`."""
    mended = to_text(outcome.game)
    if loss := first_loss([game], games_in(mended), ReadOptions()):
        raise Refused(loss)
    return separator_before(before, mended) + mended + ("" if is_last else "\n")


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
