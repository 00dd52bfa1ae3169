# cython: wraparound=False
"""Read one game from a file's text, and decide where it ends. No other module decides that.

A game ends after its result, before a tag that follows its moves, before a line that starts round 1
once it has two moves, or at a blank line between the tags of two games. The reader follows the text
in the same way after an error, so that a broken game does not cost the next one.

Tokens come from `lexer.py` and go to `parser.py`. What the grammar does not allow, such as prose
and quoted spreadsheet cells, is recognised by `lenient.py`. All offsets are the window's.

Cython compiles this module with `reader.pxd`.
"""

from functools import lru_cache

from starnotation.notation import errors, fields, lenient, lexer
from starnotation.notation.errors import Token
from starnotation.notation.lenient import LookAhead, Opening, Prose
from starnotation.notation.lexer import IGNORED, NAMES, Lexer
from starnotation.notation.parser import Parser
from starnotation.notation.source import Places, Window
from starnotation.problems.problem import Problem, Span
from starnotation.record import tags as tag_names
from starnotation.record.game import MAX_BYTES, MAX_DEPTH, Game, Source, Tag, with_canonical_names
from starnotation.spelling import (
    ANY_QUOTE,
    BLANK_LINES,
    DRAW,
    GAP,
    TAG_LINE,
    TAG_START,
    fold,
    holes_in,
    lazy,
    read_comment,
    round_number,
    written_mark,
    written_result,
)
from starnotation.terminals import RESULT, ROUTE, TAG, TAG_NAME

# Compiled, these copies are C integers.
_ROUTE, _PASS, _ROUND, _BARE_ROUND = lexer.ROUTE, lexer.PASS, lexer.ROUND, lexer.BARE_ROUND
_MARK, _COMMENT, _LINE_COMMENT, _TAG = lexer.MARK, lexer.COMMENT, lexer.LINE_COMMENT, lexer.TAG
_OPEN, _CLOSE, _RESULT, _UNKNOWN = lexer.OPEN, lexer.CLOSE, lexer.RESULT, lexer.UNKNOWN
_END, _MAX_BYTES = lexer.END, MAX_BYTES
_UNSET = -1
_MOVETEXT: Opening = "movetext"
# This much text is held beyond the offset, so that the end of the window never cuts a token.
_READ_AHEAD = 1 << 12
_LONGEST_INDENT = 256
_LONGEST_PLAIN_TAG = 100
_LONGEST_ROUND = 64
_MOST_TAGS = 1 << 16
_new_tuple = tuple.__new__  # quicker than a named tuple's own constructor

_RESULT_TOKEN = lazy(RESULT)
# A spreadsheet's row for round 2 or later, which can neither be prose nor start a game.
_LATER_ROW = lazy(rf'"?(?:[2-9]|[1-9][0-9]{{1,2}})"?[,;\t]"?{ROUTE}')
# If play goes on below the word "draw", it is a note such as "Draw offered", and no result.
_BEFORE_LATER_ROUND = lazy(rf".*\n(?:{GAP}|\n)*(?!0*1\b(?!\.\.|…))[0-9]+[.)…]*{GAP}*{ROUTE}")
_STRICT_TAG = lazy(TAG)
_MISTYPED_TAG = lazy(rf"\[ *{TAG_NAME}[^\]\n]{{0,200}}?{ANY_QUOTE}")
# Up to the quote and bracket that close a value, or else a name and up to the first bracket.
_BROKEN_TAG = lazy(rf'\[ *({TAG_NAME})?(?:[^\[\n]*"(?=\])|(?(1)[^\]\n]*))')
_RESULT_LINE = lazy(rf"\n{RESULT}\n")
_END_OF_COMMENT = lazy(rf"(?<!\\)(?:\\\\)*[{{}}]|\n{GAP}*{TAG_START}")
_CLOSES_VARIATION = lazy(r"\s*\)")
_TOO_LONG = "this game is more than 4 MiB of text"
_TOO_DEEP = f"this game's variations are more than {MAX_DEPTH} deep"


def next_game(window: Window, source: Source, tokens: list[Token] | None = None) -> Game | None:
    """Read the game at the start of the window, set `source.text`, and advance past it.

    Returns None if the text that it read has no tag, move or result. Its tokens are added to
    `tokens`, with offsets from its start.
    """
    return _Reader(window, source, tokens).read()


class _Reader:
    def __init__(self, window: Window, source: Source, tokens: list[Token] | None) -> None:
        self._window = window
        self._game = Game(source=source)
        self._parser = Parser(self._game)
        self._tokens = tokens
        self._origin = self._offset = self._line_start = window.start
        self._line = source.line
        self._first_column = window.start + 1 - source.column  # the offset of column 1
        self._end = _UNSET  # where the next game starts, once that is known
        self._cell_end = _UNSET  # the quote that closes the current spreadsheet cell
        self._looked_ahead_to = 0  # the lines before this offset have been looked at
        self._prose_ahead: dict[int, int] = {}  # the end of each line of prose, by its start
        self._prose: list[Prose] = []
        # These follow the text even after the game has failed.
        self._tags: dict[str, str] = {}
        self._moves = self._depth = 0
        self._has_content = self._has_round_number = self._has_result = False
        self._is_after_move = self._has_miscased_tag = False
        self._is_cut_short = False  # by an unclosed comment
        self._why_too_large = ""
        self._refresh()

    def _refresh(self) -> None:
        """Read ahead, and catch up with the window's text."""
        has_more = self._window.reaches(self._offset + 2 * _READ_AHEAD)
        # `_typed` is the text as typed, and `_text` is folded. Offsets are the same in both.
        self._typed = self._window.text
        self._lexer: Lexer = self._window.lexer()
        self._text = self._lexer.text
        self._refresh_at = len(self._text) - (_READ_AHEAD if has_more else 0)

    def read(self) -> Game | None:
        self._begin_line()
        while self._end == _UNSET or self._offset < self._end:
            if self._offset - self._origin > _MAX_BYTES:
                self._forget_text()
            if self._offset >= self._refresh_at:
                self._refresh()
                if self._offset >= len(self._text):
                    break
            self._read_token()
        game = self._finish()
        self._window.advance(self._offset, self._line - self._window.line)
        return game

    def _read_token(self) -> None:
        start = self._offset
        character = self._text[start]
        if character in " ," and start != self._line_start:
            self._offset += 1
        elif character == '"' and start > self._line_start and self._may_bound_cell(start):
            self._cell_quote(start)
        elif character == "\n":
            self._offset = self._first_column = start + 1
            self._line += 1
            self._begin_line()
        elif character == "{":
            self._braced_comment(start)
        elif character == "[" and not self._has_result:
            self._tag(start)
        else:
            kind = self._lexer.match(start)
            self._offset = self._lexer.end
            if self._has_result or not self._lexer.is_shortcut:
                self._other_token(kind, start)
                return
            if kind == _ROUTE:
                self._move(kind, start)
            else:
                self._round(kind, start)
            if self._text[self._offset] == " ":  # a shortcut never ends the text
                self._offset += 1

    def _other_token(self, kind: int, start: int) -> None:
        if not self._has_result:
            kind = self._match_across_quotes(start, kind)
            if kind == _RESULT and self._text[start] in "Dd":
                kind = _UNKNOWN if _BEFORE_LATER_ROUND.match(self._text, start) else kind
        if kind in IGNORED:
            return
        if kind == _LINE_COMMENT:
            self._line_comment(start)
        elif self._has_result:
            self._after_result(kind, start)
        elif kind == _UNKNOWN and self._text[start] == '"':
            self._cell_quote(start)
        else:
            self._movetext(kind, start)

    def _take(self, kind: int, start: int) -> bool:
        """Offer the parser the token from `start` to the offset. Returns whether to add it."""
        start -= self._origin
        end = self._offset - self._origin
        self._is_after_move = kind in (_ROUTE, _PASS)
        if self._tokens is not None:
            self._tokens.append(Token(start, end, NAMES[kind]))
        return self._parser.accepts(kind, start, end)

    def _span(self, start: int) -> Span:
        """Return the place in the file of the text from `start` to the offset, on this line."""
        return _new_tuple(Span, (self._line, start - self._first_column + 1, self._offset - start))

    def _skip_to(self, offset: int) -> None:
        """Move on over text that may have line ends."""
        lines = self._window.text.count("\n", self._offset, offset)
        if lines:
            self._line += lines
            self._first_column = self._window.text.rfind("\n", 0, offset) + 1
        self._offset = offset

    # Moves and results

    def _movetext(self, kind: int, start: int) -> None:
        self._has_content = True
        if kind in (_ROUTE, _PASS):
            self._move(kind, start)
        elif kind in (_ROUND, _BARE_ROUND):
            self._round(kind, start)
        elif kind == _RESULT:
            self._result(start)
        elif kind == _OPEN:
            self._depth += 1
            if self._depth > MAX_DEPTH:
                self._refuse_as_too_large(_TOO_DEEP)
            if self._take(kind, start):
                self._parser.open_variation(start - self._origin)
        elif kind == _CLOSE:
            self._depth = max(0, self._depth - 1)
            if self._take(kind, start):
                self._parser.close_variation()
        elif not self._take(kind, start):
            if kind == _UNKNOWN and self._has_round_number:
                self._count_move()  # it is likely to be a mistyped one
        elif kind == _MARK:
            self._parser.add_mark(written_mark(self._text[start : self._offset]))
        else:  # keep a token that is new to the grammar as a comment
            self._parser.add_comment(self._typed[start : self._offset].strip())

    def _count_move(self) -> None:
        """Count the main line's moves, and a game's first move even if it is in a variation."""
        if not self._depth or not self._moves:
            self._moves += 1

    def _move(self, kind: int, start: int) -> None:
        self._has_content = True
        self._count_move()
        if not self._take(kind, start):
            return
        move = self._parser.next_move
        if self._lexer.is_shortcut:
            move.holes = self._lexer.holes
        else:
            move.route = holes_in(self._text[start : self._offset])
        move._line = self._line
        move._column = start - self._first_column + 1
        move._length = self._offset - start
        self._parser.add_move()

    def _round(self, kind: int, start: int) -> None:
        self._has_content = self._has_round_number = True
        while self._text[start] in ' \t,;"':  # a bare number's token includes its indent
            start += 1
        if not self._take(kind, start):
            return
        move = self._parser.next_move
        if self._lexer.is_shortcut:
            move.round = self._lexer.number
            move.opens_round = self._lexer.opens_round
        else:
            move.round, move.opens_round = round_number(self._text[start : self._offset])
        move._round_line = self._line
        move._round_column = start - self._first_column + 1
        move._round_length = self._offset - start

    def _result(self, start: int) -> None:
        self._take(_RESULT, start)
        result = written_result(self._text[start : self._offset])
        # These are errors that do not end the game: "(2. k3-m5 1-0)" and "(draw offered)".
        if self._depth and (result == DRAW or _CLOSES_VARIATION.match(self._text, self._offset)):
            return
        self._has_result = True
        self._depth = 0
        self._game.result = result
        self._game.result_span = self._span(start)
        self._parser.close_game()

    def _after_result(self, kind: int, start: int) -> None:
        """The rest of a result's line is the next game, the end of a cell, or prose."""
        text = self._text
        if start != self._cell_end and lenient.starts_a_game(text, start):
            self._end = self._offset = start
        elif text[start] == '"' and self._enters_or_leaves_cell(start):
            self._offset = start + 1
        else:
            limit = self._cell_end if start < self._cell_end else len(text)
            end = lenient.end_of_prose(text, start, limit)
            if lenient.may_be_prose(text[start:end]):
                self._add_prose(start, end)
            else:
                self._take(kind, start)
                self._offset = end

    # Tags

    def _tag(self, start: int) -> None:
        is_in_cell = start < self._cell_end
        end = self._typed.find("]", start, start + _LONGEST_PLAIN_TAG) + 1
        plain = None if is_in_cell else _plain_tag(self._typed[start:end])
        if plain and not self._moves:
            self._add_tag(start, end, plain[0], plain[1], plain[0])
            return
        indent = self._text[max(self._line_start, start - _LONGEST_INDENT) : start]
        opens_line = not indent.strip(' \t,;"')
        tag = lenient.find_tag(
            self._typed, self._text, start, opens_line=opens_line, in_cell=is_in_cell
        )
        if self._moves and (tag or (opens_line and _MISTYPED_TAG.match(self._text, start))):
            self._end = self._offset = self._line_start if opens_line else start
            self._parser.forget_refusal_from(self._end - self._origin)  # of a quote before the tag
        elif tag:
            self._has_miscased_tag |= tag.name != tag_names.known_spelling(tag.name)
            name = tag_names.canonical(tag.name, tag.value)
            self._add_tag(start, tag.end, tag.name, tag.value, name)
        else:
            self._broken_tag(start)

    def _add_tag(self, start: int, end: int, name: str, value: str, written_name: str) -> None:
        self._has_content = True
        self._offset = end
        if len(self._tags) < _MOST_TAGS:
            self._tags[written_name] = value
        if self._take(_TAG, start):
            self._game.tag_list.append(Tag(name, value, self._span(start)))

    def _broken_tag(self, start: int) -> None:
        """Skip its text, so that none of it counts as a move or a result."""
        self._has_content = True
        broken = _BROKEN_TAG.match(self._text, start)
        assert broken
        if broken[1]:
            self._tags.setdefault(tag_names.known_spelling(broken[1]), "")
        self._offset = broken.end()
        self._take(_UNKNOWN, start)

    # Comments

    def _braced_comment(self, start: int) -> None:
        is_plain = self._typed[start] == "{" and start > self._cell_end
        if is_plain and self._lexer.match_comment(self._typed, start):
            end = self._offset = self._lexer.end
            if self._take(_COMMENT, start):
                self._parser.add_comment(self._typed[start + 1 : end - 1].strip())
            return
        end = lenient.comment_end(self._window, start) or 0
        if not end or start < self._cell_end < end:
            self._unclosed_comment(start)
            return
        self._skip_to(end)
        if self._take(_COMMENT, start):
            self._parser.add_comment(read_comment(self._typed_text(start + 1, end - 1)))

    def _line_comment(self, start: int) -> None:
        """A `#` comment ends with its line, or with its spreadsheet cell."""
        self._offset = self._window.line_end(start)
        if start < self._cell_end < self._offset:
            self._offset = self._cell_end
        if self._take(_LINE_COMMENT, start):
            self._parser.add_comment(self._typed_text(start + 1, self._offset).strip())

    def _typed_text(self, start: int, end: int) -> str:
        text = self._window.text[start:end]
        return text.replace('""', '"') if start <= self._cell_end else text

    def _unclosed_comment(self, start: int) -> None:
        self._has_content = True
        self._cell_end = _UNSET
        resume, is_at_tag = lenient.resume_after(self._window, start)
        if resume - start > _MAX_BYTES:
            self._skip_huge_comment(start)
            return
        self._offset = start + 1
        skipped = self._window.text[start:resume]
        self._game.problems.append(errors.unclosed_comment(self._span(start), skipped))
        self._skip_to(resume)
        self._line_start = resume
        if self._moves or self._has_result or not self._goes_on_after(skipped, is_at_tag):
            self._end = resume
            self._is_cut_short = not self._has_result

    def _goes_on_after(self, unclosed: str, is_at_tag: bool) -> bool:
        """Whether the line after an unclosed comment belongs to this game, which has no move."""
        if not self._window.reaches(self._offset) or _RESULT_LINE.search(unclosed):
            return False
        is_slip_in_a_tag = unclosed.count("\n") == 1 and unclosed.endswith('"]\n')
        return is_slip_in_a_tag or not is_at_tag

    # Spreadsheet cells

    def _may_bound_cell(self, at: int) -> bool:
        """Whether a quote here can only open or close a cell. After the result it may be prose."""
        return at >= self._cell_end and not self._has_result

    def _cell_quote(self, at: int) -> None:
        self._is_after_move = False
        self._offset = max(self._offset, at + 1)
        if not self._enters_or_leaves_cell(at):
            self._parser.refuse(_UNKNOWN, at - self._origin, at + 1 - self._origin)

    def _enters_or_leaves_cell(self, at: int) -> bool:
        """Returns False if the quote does not belong to a cell."""
        if at == self._cell_end:
            self._cell_end = _UNSET
            return True
        end = None if at < self._cell_end else lenient.cell_end(self._window, at, self._line_start)
        if end is not None:
            self._cell_end = end
        return end is not None

    def _match_across_quotes(self, start: int, kind: int) -> int:
        """Match again with quotes as spaces, which matters in `"1","..."` and `"k3-m5½-½"`."""
        opens_line = start == self._line_start
        is_unknown_in_cell = kind == _UNKNOWN and start < self._cell_end
        if kind == _RESULT or not (opens_line or kind == _ROUND or is_unknown_in_cell):
            return kind
        cells = self._text[start : start + _LONGEST_ROUND]
        if '"' not in cells:
            return kind
        before = "\n" if opens_line else " "
        other = self._lexer.match_pattern(before + cells.replace('"', " "), 1)
        if other == kind == _ROUTE or other not in (_ROUND, _BARE_ROUND, _ROUTE):
            return kind
        self._offset = start + self._lexer.end - 1
        for at in range(start, self._offset):
            if self._text[at] == '"':
                self._cell_quote(at)
        return other

    # Lines, prose, and the end of the game

    def _begin_line(self) -> None:
        start = self._line_start = self._offset
        if start <= self._cell_end:
            return
        # A later round can neither be prose nor start a game that has no result yet.
        is_numbered = not self._has_result and self._lexer.match_numbered_move(start)
        if is_numbered and self._lexer.number > 1:
            return
        if start >= self._looked_ahead_to and not self._depth:
            self._look_ahead()
        is_prose = bool(self._prose_ahead) and start in self._prose_ahead
        if is_prose and (self._end == _UNSET or start < self._end):
            self._add_prose(start, self._prose_ahead[start])

    def _look_ahead(self) -> None:
        """Look past blank lines, comments and prose, to see whether the game ends among them."""
        start = self._offset
        while start < self._refresh_at and self._text[start] == "\n":
            start += 1
        self._looked_ahead_to = start + 1
        opening = self._plain_line_kind(start)
        if opening is None:
            after_moves = self._moves > 0 and not self._has_result
            context = lenient.Context(after_moves, self._is_after_move, self._may_pass())
            ahead = lenient.look_ahead(self._window, self._offset, context)
            self._looked_ahead_to = ahead.end + 1
            self._end = self._end_before(ahead.next, ahead.first_text, ahead.after_blank or 0)
            has_fields = bool(ahead.prose) and self._place_fields(ahead)
            if ahead.next == "end" or has_fields or not after_moves:
                self._prose_ahead.update(ahead.prose)
        elif opening is not _MOVETEXT or self._has_result:
            self._end = self._end_before(opening, start, start if start > self._offset else 0)

    def _plain_line_kind(self, start: int) -> Opening | None:
        """Return the kind of the line at `start`, or None if it is not in the written form."""
        text = self._text
        if start >= len(text):
            return None
        if self._lexer.match_numbered_move(start):
            is_first = self._lexer.number == 1 and self._lexer.opens_round
            return "first round" if is_first else _MOVETEXT
        if text[start] == "[":
            if start == self._offset and not self._moves and not self._has_result:
                return _MOVETEXT  # a tag directly below another ends nothing
            return "tag" if TAG_LINE.match(text, start) else None
        if self._moves and not self._has_result and _RESULT_TOKEN.match(text, start):
            return _MOVETEXT
        return _MOVETEXT if _LATER_ROW.match(text, start) else None

    def _end_before(self, opening: Opening, start: int, after_blank: int) -> int:
        """Return where the next game starts, if the line that has this opening belongs to it.

        `start` is that line's, or that of the prose above it. `after_blank` is the first line after
        a blank one on the way there, or 0.
        """
        if self._has_result and opening != "end":
            blank = BLANK_LINES.match(self._window.folded, self._offset)
            return blank.end() if blank else self._offset
        if self._moves:
            if opening == "tag" or (self._moves > 1 and opening == "first round"):
                return start
        elif after_blank and opening == "tag" and self._tags:
            names = lenient.names_in_tag_block(self._window, self._looked_ahead_to - 1)
            if tag_names.ended_off_board(self._tags) or not names.isdisjoint(self._tags):
                return after_blank
        return _UNSET

    def _may_pass(self) -> bool:
        """Whether the tags make it likely that the next move can be a pass."""
        if self._has_result:
            return False
        if "Setup" in self._tags and not self._moves:
            return True
        return fold(self._tags.get("Passes", "")).strip().lower() == "free"

    def _place_fields(self, ahead: LookAhead) -> bool:
        """End the game so that a sheet's fields stay with its moves. Returns whether it has any."""
        window = self._window
        blocks = fields.blocks_in(window.text, ahead.prose)
        values = [block.values for block in blocks if block.values]
        if not values:
            return False
        end = None if self._end == _UNSET else self._end
        if not self._moves and not self._has_result:
            self._has_content |= any(map(fields.states_an_ending, values))
            if end is None:
                tags = lenient.names_in_tag_block(window, ahead.end)
                end = fields.end_of_unplayed_sheet(window, blocks, tags)
        elif self._has_result or ahead.next != "movetext":
            heading = fields.blocks_in(window.text, [(one.start, one.end) for one in self._prose])
            gap = fields.Gap(window, self._offset, ahead, self._tags, self._game.result)
            end = gap.next_game(heading, blocks, end or blocks[0].start)
            if gap.ambiguous:
                line = self._line + window.text.count("\n", self._offset, gap.ambiguous.start)
                self._game.problems.append(errors.ambiguous_fields(Span(line, 1)))
        else:  # among the moves, fields can stand only before the result
            return lenient.is_result_line(window.folded, ahead.end)
        self._end = _UNSET if end is None else end
        return True

    def _add_prose(self, start: int, end: int) -> None:
        game = self._game
        comments = game.closing_comments if game.moves or self._has_result else game.comments
        self._prose.append(Prose(start, end, comments, len(comments)))
        self._offset = end

    def _finish(self) -> Game | None:
        game = self._game
        source = game.source
        source.text = self._window.text[self._origin : self._offset]
        if len(source.text) > _MAX_BYTES // 4 and len(source.text.encode()) > _MAX_BYTES:
            self._refuse_as_too_large(_TOO_LONG)
        if self._why_too_large:
            source.text = ""
            return Game.unreadable(source, Problem("too-large", self._why_too_large, source.start))
        if self._has_miscased_tag:
            game.tag_list = with_canonical_names(game.tag_list)
        paragraphs = self._keep_prose() if self._prose else []
        if not self._is_cut_short:
            self._parser.accepts(_END, len(source.text), len(source.text))
        refusal = self._parser.refusal
        if refusal:
            game.problems.append(errors.explain(refusal, source))
        game.whole = not refusal and not self._is_cut_short
        if paragraphs:
            fields.read_fields(game, paragraphs)
        return game if self._has_content else None

    def _keep_prose(self) -> list[tuple[int, int]]:
        """Put the prose into the game as comments, and return where its paragraphs are."""
        folded = self._window.folded
        starts = [] if self._moves else [prose.start for prose in self._prose]
        listed = {start for start in starts if lenient.is_in_a_move_list(folded, start)}
        if listed:
            self._has_content = True
            self._parser.refuse(_UNKNOWN, min(listed) - self._origin, 0)
        paragraphs = lenient.paragraphs(folded, self._prose, listed)
        for prose in reversed(paragraphs):
            comment = lenient.as_comment(self._window.text[prose.start : prose.end])
            prose.comments.insert(prose.comment_index, comment)
        places = Places(self._game.source)
        ranges = [(prose.start - self._origin, prose.end - self._origin) for prose in paragraphs]
        for start, end in ranges:
            self._game.problems.append(lenient.warning(self._game.source.text, places, start, end))
            if self._tokens is not None:
                self._tokens.append(Token(start, end, "PROSE"))
        return ranges

    # A game that is too large

    def _refuse_as_too_large(self, why: str) -> None:
        self._why_too_large = self._why_too_large or why
        self._parser.refuse(_UNKNOWN, 0, 0)

    def _forget_text(self) -> None:
        """Drop the text so far, and go on only to find the end of the game."""
        self._refuse_as_too_large(_TOO_LONG)
        self._window.advance(self._offset)
        self._line = self._window.line
        if self._end != _UNSET:
            self._end -= self._offset - self._window.start
        self._origin = self._offset = self._line_start = self._window.start
        self._cell_end = _UNSET
        self._looked_ahead_to = 0
        self._prose_ahead.clear()
        self._prose.clear()
        self._game.problems.clear()
        self._refresh()

    def _skip_huge_comment(self, start: int) -> None:
        self._offset = start + 1
        found = _END_OF_COMMENT.search(self._window.folded, self._offset)
        while not found and self._window.reaches(len(self._window.text)):
            self._offset = len(self._text) - 1
            self._forget_text()
            found = _END_OF_COMMENT.search(self._text, self._offset)
        self._offset = found.start() if found else len(self._window.text)
        self._forget_text()


@lru_cache(maxsize=1024)
def _plain_tag(token: str) -> tuple[str, str] | None:
    """Return the name and value of a tag in the written form that has no escapes."""
    if "\\" in token or not token.isascii() or not _STRICT_TAG.fullmatch(token):
        return None
    before, _, value = token.partition(' "')
    name = before[1:]
    is_plain = name.isalpha() and value.endswith('"]') and name == tag_names.known_spelling(name)
    return (name, value.removesuffix('"]')) if is_plain else None
