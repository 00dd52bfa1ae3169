"""Write games: as a whole file, at the end of a file, or in place of one game of a file."""

import codecs
import io
import os
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain
from types import SimpleNamespace
from typing import IO, Any, BinaryIO, cast

from starnotation.checking.check import check, verdicts_of
from starnotation.checking.verdict import Verdict
from starnotation.editing.compose import legal_part
from starnotation.editing.tidy import text_of
from starnotation.files.read import (
    EncodingError,
    chunks_of,
    codec_for,
    normalised,
    open_input,
    text_in,
)
from starnotation.files.replace import (
    append_bytes,
    hard_link_warning,
    is_compressed,
    locked,
    replace_file,
)
from starnotation.files.rewrite import (
    CLOSING,
    HEAD_SIZE,
    RawGame,
    RecordFile,
    Spool,
    gap_after,
    kept_apart,
    separator,
)
from starnotation.files.safeguards import Refused, by_name, by_start, first_loss, refuse
from starnotation.formats.export import ExportOptions
from starnotation.formats.other_endings import OtherEndings
from starnotation.formats.reading import ReadOptions, to_game
from starnotation.formats.registry import FORMATS, detect_format, format_of_extension, writable
from starnotation.notation.source import Window
from starnotation.notation.split import games_in
from starnotation.notation.write import braced
from starnotation.paths import ChangedMeanwhile, StrPath, as_write_error
from starnotation.problems.wording import listed
from starnotation.record.game import Game, Source
from starnotation.terminals import COMMENT, RESULT


def write_games(
    target: StrPath | IO[Any],
    games: Iterable[Game | Verdict] | Game | Verdict,
    *,
    format: str | None = None,
    append: bool = False,
    positions: bool = False,
    partial: bool = False,
) -> int:
    """Write games, and return how many. By default a path's ending names the format.

    A file is replaced whole or not at all. Raises `ValueError` for a game that is invalid or that
    the format cannot hold, and warns of what it leaves out. With `partial`, an invalid game gives
    its legal part.
    """
    for name, flag in (("append", append), ("positions", positions), ("partial", partial)):
        if flag not in (True, False):
            raise ValueError(f"{name} is True or False, not {flag!r}")
    options = ExportOptions(format or _format_for(target), positions)
    if positions and "positions" not in FORMATS[options.format].options:
        raise ValueError(f"{options.format} has no place for positions")
    if append and not options.writer.can_be_appended:
        raise ValueError(f"a game cannot be added to a file of {options.format}; write it whole")
    told: set[str] = set()
    other_endings = OtherEndings()
    with _opened(target, options, append) as stream, closing(options.writer(stream)) as writer:
        for number, verdict in enumerate(verdicts_of(games), 1):
            verdict = legal_part(verdict) if partial else verdict
            error = verdict.first_error
            if error:
                raise ValueError(f"game {number} cannot be written: it is invalid: {error.message}")
            if number > 1 and writer.holds_one_game:
                raise ValueError(f"{options.format} holds one game")
            part = options(verdict)
            assert part
            if part.content is None:
                raise ValueError(f"game {number} cannot be written: {part.remarks[0]}")
            for remark in {*part.remarks} - told:
                told.add(remark)
                warnings.warn(f"game {number}: {remark}", stacklevel=2)
            other_endings.add("", number, part.other_endings)
            writer.add(part.content)
        if not writer.games and options.writer.needs_a_game:
            raise ValueError(f"{options.format} needs a game to show")
        writer.finish()
    for warning in (*other_endings.warnings(), *writer.warnings()):
        warnings.warn(warning, stacklevel=2)
    return writer.games


def _format_for(target: StrPath | IO[Any]) -> str:
    if not isinstance(target, str | os.PathLike):
        name = getattr(target, "name", None)
        return (isinstance(name, str) and format_of_extension(name)) or "text"
    found = format_of_extension(target)
    if not found:
        raise ValueError(f"{os.fspath(target)} names no format; give format= {listed(writable())}")
    return found


@contextmanager
def _opened(target: StrPath | IO[Any], options: ExportOptions, append: bool) -> Iterator[BinaryIO]:
    if isinstance(target, str | os.PathLike):
        with (
            append_to(os.fspath(target), options.format)
            if append
            else replace_file(target) as stream
        ):
            yield stream
    elif not hasattr(target, "write"):
        raise ValueError(
            f"write_games takes a path or a file object first, not {type(target).__name__}"
        )
    elif append:
        raise ValueError("append takes a path; a file object is written to where it stands")
    elif not isinstance(target, io.TextIOBase | codecs.StreamWriter) and not hasattr(
        target, "encoding"
    ):
        yield cast(BinaryIO, target)
    elif options.writer.is_binary:
        raise ValueError(f"{options.format} is not text; open the file in binary mode")
    else:
        yield cast(BinaryIO, SimpleNamespace(write=lambda data: target.write(data.decode())))


# Appending

# The end of a game in the written form, with a move, a bracket or a tag on the line before its
# result. A result anywhere else could be a part of a comment.
_LAST_RESULT = re.compile(
    rf'(?m)(?:^[0-9]+\.+ (?:[a-y][0-9]|pass).*|[}})]|"\])\n+{RESULT}(?: {COMMENT})*\s*\Z'
)


@contextmanager
def append_to(path: str, format: str) -> Iterator[BinaryIO]:
    """A stream whose bytes are all added to the file if the block ends without an exception.

    Raises `Refused` if the file holds anything but that format.
    """
    added = Spool()
    yield cast(BinaryIO, added)
    # The lock is taken only now, so that a slow source of games keeps nobody waiting.
    try:
        with locked(path):
            _append(path, format, added)
    except (Refused, EncodingError) as refusal:
        raise Refused(f"{path} is left as it is: {refusal}") from None


def _append(path: str, format: str, added: Spool) -> None:
    if not os.path.isfile(path):
        with replace_file(path) as stream:
            stream.writelines(added)
        return
    gap = _gap_at_end(path, format, added) if os.path.getsize(path) else ""
    if not added.size:
        return
    if gap is None:
        StoredGame(path, None, ReadOptions()).save(b"".join(added).decode())
    else:
        append_bytes(path, chain([gap.encode()], added), added.size)


def _gap_at_end(path: str, format: str, added: Spool) -> str | None:
    """What to put before the new games, or None if only reading all the old ones can tell.

    Raises `Refused` if the file is not in that format, or `EncodingError`.
    """
    with open_input(path) as stream:
        codec = codec_for(stream.peek(4), None)
        blocks = text_in(stream)
        window = Window(blocks)
        held = detect_format(window)[-1]
        head = window.text[:HEAD_SIZE]
        if not all(map(bytes.isascii, added)):
            deque(blocks, 0)  # UTF-8 must not be added to a file in another encoding
    refuse(by_start(head) or (format == "text" and by_name(path)))
    if held != format.replace("jsonl", "json") or (format != "text" and head.lstrip()[:1] != "{"):
        raise Refused(f"what it holds is not {format}")
    tail = _tail(path)
    if format == "text":
        is_closed = _LAST_RESULT.search(tail) and not games_in(tail)[-1].problems
        return gap_after(tail) if codec == "utf-8" and is_closed else None
    if codec != "utf-8":
        raise Refused("it is not UTF-8")
    return "" if tail.endswith("\n") else "\n"


def _tail(path: str) -> str:
    """The last few thousand bytes of the file, from the start of a line."""
    with open_input(path) as stream:
        if not is_compressed(path):
            stream.seek(max(0, os.path.getsize(path) - HEAD_SIZE))
        tail = b"".join(deque(chunks_of(stream), 2))[-HEAD_SIZE:]
    if len(tail) == HEAD_SIZE:
        tail = tail[tail.find(b"\n") :]
    return normalised(tail.decode(errors="replace"))


# One game of a file


class StoredGame:
    """Game `number` of a file. None, or the number after the last, makes a new game at the end.

    Raises `OSError` if the file cannot be read, `IndexError` with the number of games if there is
    no such game, and `ValueError` if it could not be saved without loss.
    """

    def __init__(self, path: str, number: int | None, options: ReadOptions) -> None:
        self.path = path
        self._file = RecordFile(path, options, None if os.path.exists(path) else b"")
        # Parsed games take much memory, so only their texts are kept.
        self._texts: list[str] = []
        self._with_moves: list[int] = []
        for index, raw in enumerate(self._file.games()):
            self._texts.append(raw.text)
            if raw.game.moves:
                self._with_moves.append(index)
            if index + 1 == number:
                own = raw.game
        if not raw.game.source.number and normalised(self._texts.pop()).strip():
            raise Refused("it holds no game, yet is not empty")
        self.count = len(self._texts)
        self.number = self.count + 1 if number is None else number
        if not 1 <= self.number <= self.count + 1:
            raise IndexError(self.count)
        self.is_new = self.number > self.count
        # The game as last read or saved, to tell whether another writer has changed it.
        self._stored_text = ""
        if self.is_new:
            game = Game(source=Source(path, self.number))
            options.supply_tags(game)
            game.set_tag("Result", game.tags.get("Result", "*"))
            self.verdict = check(game)
        else:
            self._open(own, options)
        warning = hard_link_warning(path)
        if warning:
            self.verdict.game.notes.append(f"{warning}.")
        if self._file.is_recoded:
            self.verdict.game.notes.append(f"Saving turns {path} into UTF-8.")

    def _open(self, own: Game, options: ReadOptions) -> None:
        self.verdict = check(to_game(own, options))
        error = self.verdict.first_error
        if error and not (self.verdict.game.whole and self.verdict.start):
            raise ValueError(
                f"game {self.number} is broken at line {error.line}: {error.message}; "
                f"starnote repair {self.path} may mend it"
            )
        self._stored_text = text_of(self.verdict)
        refuse(first_loss([own], games_in(self._stored_text), options))

    def another(self, number: int | None) -> "StoredGame":
        """Read the file again and open another game. Only a new game gets the options' tags."""
        options = self._file.options
        return StoredGame(self.path, number, replace(options, tags={}) if number else options)

    def save(self, text: str) -> None:
        """Write `text` as this game, keeping what others have since written to the other games.

        Raises `ChangedMeanwhile` if they changed this game, another `OSError` if the file cannot be
        written, and `Refused` if something would be lost.
        """
        with as_write_error(), locked(self.path):
            try:
                self._write(text)
            except ChangedMeanwhile:
                self._read_again()
                self._write(text)
        self._stored_text = text
        self.count = max(self.count, self.number)

    def _read_again(self) -> None:
        number = self.number if self._stored_text else None
        try:
            fresh = StoredGame(self.path, number, self._file.options)
        except (IndexError, ValueError):
            raise ChangedMeanwhile from None
        if fresh._stored_text != self._stored_text:
            raise ChangedMeanwhile
        self._file, self._texts, self._with_moves = fresh._file, fresh._texts, fresh._with_moves
        self.number, self.count = fresh.number, fresh.count

    def _write(self, text: str) -> None:
        texts, options = self._texts.copy(), self._file.options
        index = self.number - 1
        # Where a game ends can depend on all the text up to the next move. So the games are read
        # back from one with a move above those that change, down to one with a move below them.
        first = max((at for at in self._with_moves if at < index - 1), default=0)
        end = min((at for at in self._with_moves if at > index), default=len(texts)) + 1
        expected = games_in(normalised("".join(texts[first:end])))
        expected[index - first : index - first + 1] = games_in(text)
        for number, game in enumerate(expected, first + 1):
            game.source.number = number
        before = RawGame(expected[index - first - 1], texts[index - 1]) if index else None
        if index < len(texts):
            own = RawGame(None, texts[index], is_last=self.number == len(texts))
            texts[index] = separator(before, text, options) + own.replaced_by(text)
        elif before:
            closed = kept_apart(before.game, _closed_forms(before), text, options)
            texts[-1] = f"{closed}{before.with_same_line_ends(text)}"
        else:
            texts = [text]
        refuse(first_loss(expected, games_in(normalised("".join(texts[first:end]))), options))
        new = "".join(texts).encode()
        old = b"" if self._stored_text else b"".join(self._file.old)
        self._file.save([new], added=new[len(old) :] if old and new.startswith(old) else b"")


def _closed_forms(last: RawGame) -> Iterator[str]:
    """Yield ways to end a file's last game before another follows, the least changed first."""
    for end in (gap_after(last.text), CLOSING):
        yield last.text + last.with_same_line_ends(end)
    # Comments and prose below the result close only a last game, so they move up to its line.
    typed = normalised(last.text) + '\n\n[Event ""]'
    below = games_in(typed)[-1]
    above = typed.removesuffix(below.source.text).rstrip()
    comments = " ".join(map(braced, below.comments))
    for form in (f"{above} {comments}\n", f"{above}\n* {comments}\n"):
        yield last.replaced_by(form)
    yield last.replaced_by(text_of(check(last.game)))
