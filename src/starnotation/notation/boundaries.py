"""Where a game ends. No other module decides this.

A game ends at its result, before a tag that follows its moves, before a line that starts with
round 1 once it has two moves, or at a blank line between the tags of two games. `_Scanner` applies
these rules to any text. The functions around it are shortcuts that must agree with it:
`_strict_game` for text that needs no normalising, `_drop_rest_of_game` for a game that is too
large to hold, and `end_of_run` and `ends_with_result` for a look at just a part of a file.
"""

import re

from starnotation.notation import fields, lenient
from starnotation.notation.lenient import Normaliser, comment_end, find_tag, tags_on_line
from starnotation.notation.parser import Parser
from starnotation.notation.source import GameText, Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record import tags as tag_names
from starnotation.record.game import MAX_BYTES, MAX_DEPTH, Source
from starnotation.spelling import (
    BLANK_LINES,
    COMMENT_START,
    FIRST_ROUND,
    FIRST_ROUND_LINE,
    GAP,
    MOVE,
    TAG_LINE,
    TAG_START,
    fold,
    lazy,
)
from starnotation.terminals import (
    COMMENT,
    HASH,
    MARK,
    RESULT,
    ROUND,
    ROUTE,
    SEPARATOR,
    TAG,
    TAG_NAME,
)

# How far the shortcuts look ahead at a time, in characters.
_REACH = 1 << 16
# Most games are shorter. The lexer copies the window, so a small window is quicker.
_USUAL_GAME = 1 << 14
_TOO_LONG = "this game is more than 4 MiB of text"


def next_game(window: Window, source: Source) -> GameText | None:
    """Read the game at the start of the window into `source.text`, and advance past it.

    Returns None if the text that was passed has no tag, move or result.
    """
    if text := _strict_game(window, source):
        return text
    scanner = _Scanner(window)
    try:
        text = scanner.scan(source)
    except _TooLarge as limit:
        _drop_rest_of_game(scanner)
        source.text = ""
        problem = Problem("too-large", str(limit), Span(source.line, source.column))
        return GameText(source, None, problems=[problem])
    window.advance(scanner.offset)
    return text if scanner.has_content else None


def _is_too_long(text: str) -> bool:
    return len(text) > MAX_BYTES // 4 and len(text.encode()) > MAX_BYTES


# The scanner

_TOKEN = lazy(
    rf"{SEPARATOR}*(?:(?P<result>{RESULT})|(?P<round>{ROUND})|(?P<move>{MOVE})|(?P<newline>\n)"
    rf'|(?P<brace>\{{)|(?P<hash>{HASH})|(?P<tag>\[)|(?P<quote>")|(?P<open>\()|(?P<close>\))'
    rf'|(?P<sign>[!?.…]+|{MARK}|[0-9]+(?![^\s,;"])|\Z)|(?P<junk>[^\s,;(){{#\["]+|.))'
)
_BROKEN_TAG = lazy(rf"\[ *({TAG_NAME})[^\]\n]*")
_LONGEST_INDENT = 256
_CLOSES_VARIATION = lazy(r"\s*\)")
_NEXT_GAME = lazy(rf"{GAP}*(?:{TAG_START}|{ROUND}{GAP}*{MOVE}|{ROUTE}|{lenient.PASSES})")
_END_OF_PROSE = lazy(rf"\n|{COMMENT_START}|{TAG_START}|(?<![\w.])1[.)] *{MOVE}")
_BEFORE_TAG_OR_ROUND = lazy(rf"\n(?={GAP}*[\[01])")
# Lines that start with a move and hold only round numbers, moves and simple comments.
_NUMBER = rf"(?:{ROUND}|[0-9]{{1,3}})"
_WORDS = rf' *(?:(?:{ROUTE}{MARK}?|{_NUMBER}|\{{[^{{}}\\\n"]*\}})(?: +|(?=[,;\t"\n])))*'
_CELL = rf'(?:"{_WORDS}"|{_WORDS})'
_ROWS_OF_MOVES = lazy(
    rf"(?:(?!{FIRST_ROUND})(?={GAP}*(?:{_NUMBER}{GAP}*)?{ROUTE}){_CELL}(?:[,;\t]{_CELL})*\n)*"
)
_MOST_SKIPPED = 1 << 13


class _TooLarge(Exception):
    """The game is past a limit; the message says which."""


class _Scanner:
    """Finds the end of the game at the start of the window, and normalises it on the way.

    It follows comments, tags, results and prose, and counts moves, mistyped ones included. It does
    not check the order of elements, which is the parser's job.
    """

    def __init__(self, window: Window) -> None:
        self.window, self._normaliser = window, Normaliser(window)
        self.offset = self._start = self._line_start = window.start
        self.moves = 0  # in the main line; not exact beyond two
        self.depth = 0
        self.tags: dict[str, str] = {}
        self.result: tuple[int, int] | None = None
        self.has_content = False
        self.end: int | None = None  # where the next game starts, once that is known
        self._looked_ahead_to = self._no_skipping_before = 0
        self._unclosed: list[tuple[int, int]] = []
        self._has_round_number = self._is_cut_short = self._is_after_move = False

    def scan(self, source: Source) -> GameText:
        """The game's text; `offset` is then the start of the next. Raises `_TooLarge`."""
        origin = self._start
        self.window.line_end(origin)
        self._begin_line()
        while (self.end is None or self.offset < self.end) and self.window.reaches(self.offset):
            self._next_token()
            if self.offset - origin > MAX_BYTES:
                break
        source.text = self.window.text[origin : self.offset]
        if _is_too_long(source.text):
            raise _TooLarge(_TOO_LONG)
        if not self.moves and self._normaliser.restore_move_lists(self.offset):
            self.has_content = True
        text = self._normaliser.game_text(source)
        text.result = self.result and (self.result[0] - origin, self.result[1] - origin)
        text.problems = [_unclosed(source, at - origin, end - origin) for at, end in self._unclosed]
        text.is_cut_short = self._is_cut_short
        return text

    def _next_token(self) -> None:
        found = _TOKEN.match(self.window.folded, self.offset)
        assert found and found.lastgroup
        kind = found.lastgroup
        start, self.offset = found.span(kind)
        if kind == "newline":
            self._begin_line()
            return
        if start == self.offset:
            return
        self._is_after_move = kind == "move"
        if kind == "brace":
            self._braced_comment(start)
        elif kind == "hash":
            self.offset = self._normaliser.add_line_comment(start, self.window.line_end(start))
        elif self.result:
            self._after_result(start)
        elif kind == "tag":
            self._tag(start)
        elif kind == "quote":
            self._normaliser.add_quote(start, self._line_start)
        else:
            self._movetext(kind, start)

    def _movetext(self, kind: str, start: int) -> None:
        self.has_content = True
        if kind == "move" or (kind == "junk" and self._has_round_number):
            self.moves += not self.depth or not self.moves
        elif kind == "round":
            self._has_round_number = True
        elif kind == "open":
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise _TooLarge(f"this game's variations are more than {MAX_DEPTH} deep")
        elif kind == "close":
            self.depth = max(0, self.depth - 1)
        elif kind == "result":
            self.window.reaches(self.offset + 1)
            if not (self.depth and _CLOSES_VARIATION.match(self.window.folded, self.offset)):
                self.result, self.depth = (start, self.offset), 0

    def _begin_line(self) -> None:
        self._line_start = self.offset
        if self.offset <= self._normaliser.cell_end:
            return
        if self.moves > 1 and not self.result and self.end is None:
            self._skip_rows_of_moves()
        if self.offset >= self._looked_ahead_to and not self.depth:
            after_moves = self.moves > 0 and not self.result
            context = lenient.Context(after_moves, self._is_after_move, self._may_pass())
            ahead = lenient.look_ahead(self.window, self.offset, context)
            self._looked_ahead_to = ahead.end + 1
            self.end = self._end_within(ahead)
            has_fields = self._place_fields(ahead)
            if not after_moves or ahead.next == "end" or has_fields:
                self._normaliser.prose_ends.update(ahead.prose)
        prose_end = self._normaliser.prose_ends.get(self.offset)
        if prose_end is not None and (self.end is None or self.offset < self.end):
            self.offset = prose_end
            self._normaliser.add_prose(self._line_start, self.offset)

    def _skip_rows_of_moves(self) -> None:
        """Skip a run of plain move lines with one match. They cannot hold prose or end a game."""
        window, start = self.window, self.offset
        if start < self._no_skipping_before:
            return
        rows = _ROWS_OF_MOVES.match(window.folded, start, start + _MOST_SKIPPED)
        assert rows
        self._no_skipping_before = rows.end()
        # Comments with wide characters need normalising one by one.
        if "{" not in rows[0] or window.text.startswith(rows[0], start):
            # The last row is scanned as usual, because its last token affects the next line.
            self.offset = self._line_start = start + rows[0].rfind("\n", 0, -1) + 1
            self._normaliser.add_rows(start, self.offset)

    def _may_pass(self) -> bool:
        """Whether the tags make it likely that the next move can be a pass."""
        is_free = fold(self.tags.get("Passes", "")).strip().lower() == "free"
        return not self.result and (is_free or ("Setup" in self.tags and not self.moves))

    def _end_within(self, ahead: lenient.LookAhead) -> int | None:
        """Where the next game starts, if that is within these lines or directly after them."""
        if self.result:
            return _end_after_result(self.window, self.offset, ahead)
        if self.moves:
            if ahead.next == "tag" or (ahead.next == "first round" and self.moves > 1):
                return ahead.prose[0][0] if ahead.prose else ahead.end
        elif ahead.next == "tag" and ahead.after_blank and self.tags:
            names = self._names_in_tag_block(ahead.end)
            if tag_names.ended_off_board(self.tags) or not names.isdisjoint(self.tags):
                return ahead.after_blank
        return None

    def _place_fields(self, ahead: lenient.LookAhead) -> bool:
        """Move `end` so that each sheet keeps its fields. Returns whether there are any to read."""
        window = self.window
        blocks = fields.blocks_in(window.text, ahead.prose)
        if not any(block.values for block in blocks):
            return False
        if not self.moves and not self.result:
            self.has_content |= any(block.values.get("Result") for block in blocks)
            if self.end is None:
                tags = self._names_in_tag_block(ahead.end)
                self.end = fields.end_of_unplayed_sheet(window, blocks, tags)
        elif self.result or ahead.next != "movetext":
            heading = fields.blocks_in(window.text, self._normaliser.prose_before(self.offset))
            gap = fields.Gap(window, self.offset, ahead, self.tags)
            self.end = gap.next_game(heading, blocks, self.end or blocks[0].start)
        else:  # among the moves, fields can stand only before the result
            return lenient.is_result_line(window.folded, ahead.end)
        return True

    def _names_in_tag_block(self, offset: int) -> set[str]:
        names: set[str] = set()
        while offset - self._start <= MAX_BYTES and self.window.reaches(offset):
            end = self.window.line_end(offset)
            if not TAG_LINE.match(self.window.folded, offset):
                break
            tags, _ = tags_on_line(self.window.text, self.window.folded, offset)
            names.update(tag_names.canonical(tag.name, tag.value) for tag in tags)
            offset = end + 1
        return names

    def _tag(self, start: int) -> None:
        window = self.window
        before = window.folded[max(self._line_start, start - _LONGEST_INDENT) : start]
        opens_line = not before.strip(' \t,;"')
        in_cell = start < self._normaliser.cell_end
        tag = find_tag(window.text, window.folded, start, opens_line=opens_line, in_cell=in_cell)
        if self.moves and (tag or (opens_line and TAG_LINE.match(window.folded, start))):
            self.end = self.offset = self._line_start if opens_line else start
            return
        self.has_content = True
        if tag:
            self.tags[tag_names.canonical(tag.name, tag.value)] = tag.value
            self.offset = tag.end
            self._normaliser.add_tag(start, tag)
        elif broken := _BROKEN_TAG.match(window.folded, start):
            # Skip the text of a broken tag, so that none of it counts as a move or a result.
            self.tags.setdefault(tag_names.known_spelling(broken[1]), "")
            self.offset = broken.end()

    def _braced_comment(self, start: int) -> None:
        end = comment_end(self.window, start)
        if end is not None and not start < self._normaliser.cell_end < end:
            self.offset = end
            self._normaliser.add_braced_comment(start, end)
            return
        resume, is_at_tag = _resume_after(self.window, start)
        if resume - start > MAX_BYTES:
            self.offset = start
            raise _TooLarge(_TOO_LONG)
        self.has_content = True
        self._unclosed.append((start, resume))
        self._normaliser.skip_lines(start, resume)
        self.offset = self._line_start = resume
        if is_at_tag or self.moves or self.result or not self.window.reaches(resume):
            self.end, self._is_cut_short = resume, not self.result

    def _after_result(self, start: int) -> None:
        """The rest of a result's line is the next game, the end of a cell, or prose."""
        folded, cell_end = self.window.folded, self._normaliser.cell_end
        if start != cell_end and _NEXT_GAME.match(folded, start):
            self.end = self.offset = start
        elif folded[start] != '"' or not self._normaliser.add_quote(start, self._line_start):
            limit = cell_end if start < cell_end else len(folded)
            stop = _END_OF_PROSE.search(folded, start + 1, limit)
            self.offset = stop.start() if stop else limit
            if lenient.may_be_prose(folded[start : self.offset]):
                self._normaliser.add_prose(start, self.offset)


def _end_after_result(window: Window, offset: int, ahead: lenient.LookAhead) -> int | None:
    """Where the next game starts, given the offset of the line after a result.

    Returns None for the last game, which takes the rest of the file.
    """
    if ahead.next == "end":
        return None
    blank = BLANK_LINES.match(window.folded, offset)
    return blank.end() if blank else offset


def _resume_after(window: Window, opening: int) -> tuple[int, bool]:
    """Where reading resumes after an unclosed comment, and whether that line is a whole tag."""
    offset = opening
    while offset - opening <= MAX_BYTES:
        if found := _BEFORE_TAG_OR_ROUND.search(window.folded, offset):
            offset = found.end()
            if tags_on_line(window.text, window.folded, offset)[1]:
                return offset, True
            if FIRST_ROUND_LINE.match(window.folded, offset):
                return offset, False
        else:
            offset = max(offset, len(window.text) - 1)
            if not window.more():
                break
    return len(window.text), False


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


# Strict text

_SURE_OPENING = r'(?=\[[A-Za-z]\w* "[^",;\t ]|1\. [a-y][0-9]+-[a-y][0-9])'
_GAP_BEFORE_A_GAME = re.compile(rf"\n+{_SURE_OPENING}")
_GAP_AT_THE_END = re.compile(r"\n*\Z")


def _strict_game(window: Window, source: Source) -> GameText | None:
    """Parse the text as it stands. None unless it is a game with moves that ends at its result."""
    start = window.start
    for reach in (_USUAL_GAME, 8 * _REACH, MAX_BYTES):
        has_more = window.reaches(start + reach)
        parser = Parser(lexer := window.lexer(), start, source)
        parser.read(start + reach if has_more else len(window.text), True)
        # Look further only if the parser came close to the end of what it was given.
        if parser.has_result or not has_more or parser.offset < start + reach // 2:
            break
    if not parser.has_result or not parser.has_moves:
        return None
    gap = _GAP_BEFORE_A_GAME.match(window.text, parser.offset)
    end = gap.end() if gap else _end_of_strict_game(window, parser)
    if end is None:
        return None
    parser.read(end)
    text = window.text[start:end]
    if not parser.is_complete or _is_too_long(text):
        return None
    if parser.has_unusual_token and lenient.has_doubtful_line(text):
        return None
    source.text = text
    window.advance(end, lexer.line - source.line)
    return GameText(source, text, parser.game())


def _end_of_strict_game(window: Window, parser: Parser) -> int | None:
    """Parse the comments on the result's line, and look at what follows."""
    while parser.offset < (line_end := window.line_end(parser.offset)):
        parser.read(line_end)
        if parser.has_failed:
            return None
    gap = _GAP_AT_THE_END.match(window.text, line_end)
    if gap and not window.reaches(gap.end()):
        return gap.end()
    ahead = lenient.look_ahead(window, line_end + 1, lenient.Context())
    return None if ahead.prose else _end_after_result(window, line_end + 1, ahead)


# A game that is too large

# Text in which no game can end. The repeats are bounded to limit the memory that matching takes.
_FILLER = lazy(
    r"(?:[^{#\[*\n0-9½dD]+|(?<=[\w./-])[0-9dD]+|[2-9][0-9]*|\{[^{}\\\n]*\}|#.*"
    rf"|\n(?!{FIRST_ROUND}|\s{{0,64}}\n{GAP}*\[)\n*|(?!{RESULT}|{TAG_START})[^{{\n]){{1,4096}}"
)
_MORE_TAGS = lazy(r'(?:\[\w+ "[^"\n]*"\]\n(?=\[)){1,4096}')
_NEXT_TAG = lazy(rf"(\n\s*\n)?{GAP}*({TAG_START})")
_END_OF_TAG = lazy(r'["”] *\]|(?=\n)')
_END_OF_COMMENT = lazy(rf"(?<!\\)[{{}}]|\n(?={GAP}*{TAG_START}|{FIRST_ROUND})")
_END_OF_RESULT_LINE = lazy(rf"\n\s*|(?={TAG_START})")
_ANY_MOVE = lazy(MOVE)


def _drop_rest_of_game(scanner: _Scanner) -> None:
    """Advance the scanner's window to the next game, quickly and without holding the text."""
    window, depth, names = scanner.window, scanner.depth, set(scanner.tags)
    has_moves = scanner.moves > 0 or scanner.result is not None
    window.advance(max(scanner.offset, scanner.end or 0))
    if scanner.end is not None:
        return
    if scanner.result and not window.folded.startswith("{", window.start):
        _drop_through(window, _END_OF_RESULT_LINE)
        return
    while window.reaches(window.start + _REACH) or window.reaches(window.start):
        folded, start = window.folded, window.start
        if filler := _FILLER.match(folded, start):
            depth += filler[0].count("(") - filler[0].count(")")
            has_moves = has_moves or bool(_ANY_MOVE.search(filler[0]))
            window.advance(filler.end())
        elif not has_moves and (tags := _MORE_TAGS.match(folded, start)):
            window.advance(tags.end())
        elif tag := _NEXT_TAG.match(folded, start):
            if has_moves or (tag[1] and tag_names.known_spelling(tag[3]) in names):
                window.advance(tag.start(2))
                return
            window.advance(tag.end())
            _drop_through(window, _END_OF_TAG)
        elif folded[start] == "{":
            window.advance(start + 1)
            _drop_through(window, _END_OF_COMMENT)
            is_at_round_one = FIRST_ROUND_LINE.match(window.folded, window.start)
            if has_moves and window.column == 1 and is_at_round_one:
                return
        elif folded[start] == "\n":
            window.advance(start + 1)
            if has_moves and depth <= 0 and FIRST_ROUND_LINE.match(folded, start + 1):
                return
        else:
            _drop_through(window, _END_OF_RESULT_LINE)
            return


def _drop_through(window: Window, pattern: re.Pattern[str]) -> None:
    while not (found := pattern.search(window.folded, window.start)):
        window.advance(max(window.start, len(window.text) - 2))
        if not window.more():
            window.advance(len(window.text))
            return
    window.advance(found.end())


# A part of a file

_WRITTEN_RESULT = rf"(?={RESULT})(?:\*|1-0|0-1|[01](?:-[01]){{2,5}}|1/[2-6](?:-1/[2-6]){{1,5}})"
_BETWEEN_GAMES = lazy(
    rf'\n(?:[^\n#"]{{0,200}}[0-9]-[a-y][0-9]+ )?{_WRITTEN_RESULT}\n+'
    rf"{_SURE_OPENING}(?={TAG}\n|1\. {ROUTE})"
)
# The end of a game in the written form. A result anywhere else could be part of a comment.
_LAST_RESULT = lazy(
    rf'(?m)(?:^[0-9]+\.+ [a-y][0-9].*|^[0-9]+\.+ pass.*|[}})]|"\])\n+{RESULT}(?: {COMMENT})*\s*\Z'
)


def end_of_run(window: Window, size: int) -> int | None:
    """Find a place to cut a chunk for a worker: a certain start of a game, just past `size`.

    Returns None if there is none nearby, or if it could be inside a comment.
    """
    start = window.start
    if not window.reaches(start + size + _REACH):
        return None
    if not (found := _BETWEEN_GAMES.search(window.text, start + size, start + size + _REACH)):
        return None
    opened = window.folded.rfind("{", start, found.end())
    closed = window.text.rfind("}", start, found.end())
    may_be_in_comment = opened >= 0 and (closed < opened or window.text[closed - 1] == "\\")
    return None if may_be_in_comment else found.end()


def ends_with_result(tail: str) -> bool:
    """Whether the end of a file shows that its last game is over, so that another can follow."""
    return bool(_LAST_RESULT.search(tail))
