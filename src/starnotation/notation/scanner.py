"""Finding where one game ends, and ironing out its text for the grammar on the way.

The scanner knows comments, tags, results, prose, spreadsheet cells and whether a move has been
seen. It does not judge the order of elements: the grammar does.
"""

import re

from starnotation.notation import prose
from starnotation.notation.comments import comment_end, resume_after
from starnotation.notation.escapes import read_comment
from starnotation.notation.patterns import (
    BLANK_LINES,
    COMMENT_START,
    GAP,
    MOVE,
    RESULT,
    ROUND,
    TAG_LINE,
)
from starnotation.notation.prose import Interlude, look_ahead
from starnotation.notation.source import GameText, Places, Window
from starnotation.notation.tag_lines import TAG_START, find_tag, tags_on_line
from starnotation.notation.terminals import HASH, MARK, ROUTE, SEPARATOR, TAG_NAME
from starnotation.problems.problem import Problem
from starnotation.record import tag_names
from starnotation.record.folding import fold
from starnotation.record.game import MOST_BYTES, MOST_DEPTH, Source

_TOKEN = re.compile(
    rf"{SEPARATOR}*(?:(?P<result>{RESULT})|(?P<round>{ROUND})|(?P<move>{MOVE})|(?P<newline>\n)"
    rf'|(?P<brace>\{{)|(?P<hash>{HASH})|(?P<tag>\[)|(?P<quote>")|(?P<open>\()|(?P<close>\))'
    rf'|(?P<sign>[!?.…]+|{MARK}|[0-9]+(?![^\s,;"])|\Z)|(?P<junk>[^\s,;(){{#\["]+|.))'
)
_BROKEN_TAG = re.compile(rf"\[ *({TAG_NAME})[^\]\n]*")
_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"(?= *(?:[,;\t\n]|\Z))')
_MOST_INDENT = 256
_CELL_REACH = 1 << 16
_CLOSES_VARIATION = re.compile(r"\s*\)")
_NEXT_GAME = re.compile(rf"{GAP}*(?:{TAG_START}|{ROUND}{GAP}*{MOVE}|{ROUTE}|{prose.PASSES})")
_AFTER_WORDS = re.compile(rf"\n|{COMMENT_START}|{TAG_START}|(?<![\w.])1[.)] *{MOVE}")
_ELSEWHERE = -1


class TooLarge(Exception):
    """The game is past a limit; the message says which."""


class Scanner:
    """Scans the one game that starts at the window's start."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.offset = self._start = self._line_start = window.start
        self.moves = 0  # in the main line, mistyped ones included
        self.depth = 0
        self.tags: dict[str, str] = {}
        self.has_content = False
        self._end: int | None = None
        self._decided_until = 0
        self._is_numbered = False
        self._cell_end = _ELSEWHERE
        self._prose: dict[int, int] = {}
        self._edits: list[tuple[int, str]] = []
        self._texts: dict[int, str] = {}
        self._result: tuple[int, int] | None = None
        self._unclosed: list[tuple[int, int]] = []
        self._is_cut_short = self._may_take_mark = False

    def scan(self, source: Source) -> GameText:
        """The game's text; `offset` is then the start of the next. Raises `TooLarge`."""
        self.window.line_end(self.offset)
        self._begin_line()
        while (self._end is None or self.offset < self._end) and self.window.reaches(self.offset):
            self._next_token()
            if self.offset - self._start > MOST_BYTES:
                break
        source.text = self.window.text[self._start : self.offset]
        if len(source.text) > MOST_BYTES // 4 and len(source.text.encode()) > MOST_BYTES:
            raise TooLarge("this game is more than 4 MiB of text")
        return self._game_text(source)

    @property
    def has_ended(self) -> bool:
        return self._result is not None

    def _next_token(self) -> None:
        found = _TOKEN.match(self.window.folded, self.offset)
        assert found and found.lastgroup
        kind = found.lastgroup
        start, end = found.span(kind)
        self.offset = end
        if start < end and kind != "newline":
            self._may_take_mark = kind == "move"
        if kind == "newline":
            self._begin_line()
        elif kind == "brace":
            self._brace_comment(start)
        elif kind == "hash":
            self._line_comment(start)
        elif self._result and start < end:
            self._after_result(start)
        elif kind == "tag":
            self._tag(start)
        elif kind == "quote":
            self._quote(start)
        elif start < end:
            self._play(kind, start)

    def _play(self, kind: str, start: int) -> None:
        self.has_content = True
        if kind == "move" or (kind == "junk" and self._is_numbered):
            self.moves += not self.depth or not self.moves
        elif kind == "round":
            self._is_numbered = True
        elif kind == "open":
            self.depth += 1
            if self.depth > MOST_DEPTH:
                raise TooLarge(f"this game's variations are more than {MOST_DEPTH} deep")
        elif kind == "close":
            self.depth = max(0, self.depth - 1)
        elif kind == "result":
            self.window.reaches(self.offset + 1)
            if not (self.depth and _CLOSES_VARIATION.match(self.window.folded, self.offset)):
                self._result = (start, self.offset)
                self.depth = 0

    def _begin_line(self) -> None:
        self._line_start = self.offset
        if self.offset <= self._cell_end:
            return
        if self.offset >= self._decided_until and not self.depth:
            after_moves = self.moves > 0 and not self._result
            context = prose.Context(after_moves, self._may_take_mark, self._may_pass)
            interlude = look_ahead(self.window, self.offset, context)
            self._decided_until = interlude.end + 1
            self._end = self._end_within(interlude)
            if not after_moves or interlude.next == "end":
                self._prose.update(interlude.prose)
        if self.offset in self._prose and (self._end is None or self.offset < self._end):
            self._take_prose(self.offset, self._prose[self.offset])

    @property
    def _may_pass(self) -> bool:
        """Whether the tags make it likely that the next move can be a pass."""
        is_free = fold(self.tags.get("Passes", "")).strip().lower() == "free"
        return not self._result and (is_free or ("Setup" in self.tags and not self.moves))

    def _end_within(self, interlude: Interlude) -> int | None:
        """Where in these lines the next game starts, if it does."""
        if interlude.next == "end":
            return None
        if self._result:
            return _after_blank_lines(self.window, self.offset)
        if self.moves:
            if interlude.next == "tag" or (interlude.next == "first round" and self.moves > 1):
                return interlude.prose[0][0] if interlude.prose else interlude.end
        elif interlude.next == "tag" and interlude.after_blank and self.tags:
            names = self._names_in_block(interlude.end)
            if tag_names.ended_off_board(self.tags) or not names.isdisjoint(self.tags):
                return interlude.after_blank
        return None

    def _names_in_block(self, offset: int) -> set[str]:
        names: set[str] = set()
        while offset - self._start <= MOST_BYTES and self.window.reaches(offset):
            end = self.window.line_end(offset)
            if not TAG_LINE.match(self.window.folded, offset):
                break
            tags, _ = tags_on_line(self.window.text, self.window.folded, offset)
            names.update(tag_names.canonical(tag.name, tag.value) for tag in tags)
            offset = end + 1
        return names

    def _tag(self, start: int) -> None:
        window = self.window
        before = window.folded[max(self._line_start, start - _MOST_INDENT) : start]
        opens_line = not before.strip(' \t,;"')
        in_cell = start < self._cell_end
        tag = find_tag(window.text, window.folded, start, opens_line=opens_line, in_cell=in_cell)
        if self.moves and (tag or (opens_line and TAG_LINE.match(window.folded, start))):
            self._end = self.offset = self._line_start if opens_line else start
            return
        self.has_content = True
        if not tag:
            # Whatever a broken tag holds is no move or result.
            if broken := _BROKEN_TAG.match(window.folded, start):
                self.tags.setdefault(tag_names.known_spelling(broken[1]), "")
                self.offset = broken.end()
            return
        self.tags[tag_names.canonical(tag.name, tag.value)] = tag.value
        self.offset = tag.end
        if not tag.is_regular:
            self._texts[start] = tag.value
            self._edits.append((start, f'[{tag.name}""'.ljust(tag.end - start - 1) + "]"))

    def _quote(self, start: int) -> bool:
        """Step into or out of a spreadsheet's cell; false if the quote is no cell's."""
        if start == self._cell_end:
            self._cell_end = _ELSEWHERE
        else:
            before = self.window.folded[max(self._line_start, start - 8) : start].rstrip(" ")
            self.window.reaches(start + _CELL_REACH)
            cell = _CELL.match(self.window.folded, start)
            if start < self._cell_end or before[-1:] not in ",;\t" or not cell:
                return False
            if "\n" in cell[0] and "{" not in cell[0]:
                return False
            self._cell_end = cell.end() - 1
        self._edits.append((start, " "))
        return True

    def _brace_comment(self, start: int) -> None:
        end = comment_end(self.window, start)
        if end is None or start < self._cell_end < end:
            self._skip_unclosed(start)
            return
        self.offset = end
        if (text := self._irregular_text(start, end)) is not None:
            self._texts[start] = read_comment(text[1:-1])
            self._edits.append((start, "{".ljust(end - start - 1) + "}"))

    def _line_comment(self, start: int) -> None:
        end = self.offset = self.window.line_end(start)
        blanked = "#".ljust(end - start)
        if start < self._cell_end < end:
            end, self.offset = self._cell_end, self._cell_end + 1
            blanked = "#".ljust(end - start) + "\r"
        if (text := self._irregular_text(start, end)) is not None:
            self._texts[start] = text[1:].strip()
            self._edits.append((start, blanked))

    def _irregular_text(self, start: int, end: int) -> str | None:
        """The typed text, if the folded text does not hold it as it should be read."""
        typed = self.window.text[start:end]
        if start < self._cell_end:
            return typed.replace('""', '"')
        return None if self.window.folded.startswith(typed, start) else typed

    def _skip_unclosed(self, start: int) -> None:
        resume, at_tag = resume_after(self.window, start)
        if resume - start > MOST_BYTES:
            self.offset = start
            raise TooLarge("this game is more than 4 MiB of text")
        self.has_content = True
        self._unclosed.append((start, resume))
        self._edits.append((start, "\n".rjust(resume - start)))
        self.offset = self._line_start = resume
        self._cell_end = _ELSEWHERE
        if at_tag or self.moves or self._result or not self.window.reaches(resume):
            self._end = resume
            self._is_cut_short = not self._result

    def _after_result(self, start: int) -> None:
        folded = self.window.folded
        if start != self._cell_end and _NEXT_GAME.match(folded, start):
            self._end = self.offset = start
        elif folded[start] != '"' or not self._quote(start):
            limit = self._cell_end if start < self._cell_end else len(folded)
            stop = _AFTER_WORDS.search(folded, start + 1, limit)
            self.offset = end = stop.start() if stop else limit
            if prose.may_be_prose(folded[start:end]):
                self._take_prose(start, end)

    def _take_prose(self, start: int, end: int) -> None:
        self._prose[start] = self.offset = end
        self._edits.append((start, " " * (end - start)))

    def _refuse_move_list(self) -> None:
        """Leave another program's moves for the grammar to refuse, and not as prose."""
        lines = sorted(line for line in self._prose.items() if line[0] < self.offset)
        if listed := prose.lines_of_a_move_list(self.window.folded, lines):
            self.has_content = True
            self._edits = [edit for edit in self._edits if edit[0] not in listed]
            self._prose = {start: end for start, end in lines if start not in listed}

    def _game_text(self, source: Source) -> GameText:
        origin, end = self._start, self.offset
        if not self.moves:
            self._refuse_move_list()
        pieces, done = [], origin
        for start, replacement in self._edits:
            if start < end:
                pieces += [self.window.folded[done:start], replacement]
                done = start + len(replacement)
        game = GameText(source, "".join([*pieces, self.window.folded[done:end]]))
        game.texts = {start - origin: text for start, text in self._texts.items()}
        game.prose = sorted((s - origin, e - origin) for s, e in self._prose.items() if s < end)
        game.result = self._result and (self._result[0] - origin, self._result[1] - origin)
        game.problems = [_unclosed(source, s - origin, e - origin) for s, e in self._unclosed]
        game.is_cut_short = self._is_cut_short
        return game


def end_after_result(window: Window, offset: int) -> int | None:
    """Where a game ends, from the line after its result; None if it takes the rest of the file."""
    is_last = look_ahead(window, offset, prose.Context()).next == "end"
    return None if is_last else _after_blank_lines(window, offset)


def _after_blank_lines(window: Window, offset: int) -> int:
    blank = BLANK_LINES.match(window.folded, offset)
    return blank.end() if blank else offset


def _unclosed(source: Source, start: int, resume: int) -> Problem:
    span = Places(source).span(start, start + 1)
    last = span.line + source.text[start:resume].rstrip().count("\n")
    lines = f"lines {span.line} to {last}" if last > span.line else f"the rest of line {last}"
    return Problem(
        "unclosed-comment",
        f"this comment has no closing brace, so {lines} could not be read",
        span,
        help="end the comment with }, and write a brace inside it as \\{",
    )
