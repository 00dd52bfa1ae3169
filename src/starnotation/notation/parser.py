"""Put a game's tokens into a `Game`, for as long as the grammar allows them.

The order of tokens is judged by Lark's own LALR table. After the first token that it refuses, the
game has *failed*: nothing more is added to it, except its prose and its result.

Cython compiles this module with `parser.pxd`.
"""

from starnotation import terminals
from starnotation.notation.errors import Refusal, Token
from starnotation.notation.lexer import END, NAMES, UNKNOWN
from starnotation.record.game import Game
from starnotation.record.moves import Variation, WrittenMove, plain_move

_MOST_STACKS = 1 << 12


def _feed(stack: tuple[int, ...], token: str) -> tuple[int, ...] | None:
    """Return the stack of states after a token, or None if the grammar refuses it there."""
    states = list(stack)
    while token in terminals.ACTIONS[states[-1]]:
        action = terminals.ACTIONS[states[-1]][token]
        if isinstance(action, int):
            return (*states, action)
        rule, length = action
        del states[len(states) - length :]
        states.append(terminals.ACTIONS[states[-1]][rule])  # type: ignore[arg-type]
        if token == NAMES[END] and states[-1] == terminals.ACCEPTING:
            return tuple(states)
    return None


class _Stack:
    """A stack of LALR states that remembers the stack that each kind of token leads to.

    Games reach few different stacks, so judging a token is usually one list lookup.
    """

    def __init__(self, states: tuple[int, ...]) -> None:
        self.states = states
        self.following: list[_Stack | None] = [None] * len(NAMES)

    def after(self, kind: int) -> "_Stack | None":
        """Fill in `following`. Returns None if the grammar does not allow the token here."""
        states = _feed(self.states, NAMES[kind])
        if not states:
            return None
        stack = _stacks.get(states) or _Stack(states)
        # Bound the cache, because nested variations can make any number of stacks.
        if len(_stacks) < _MOST_STACKS:
            self.following[kind] = _stacks[states] = stack
        return stack


_START_STACK = _Stack((0,))
_stacks: dict[tuple[int, ...], _Stack] = {}


class Parser:
    """Builds `game`. Each token goes to `accepts`, and if it is accepted, to its own method.

    `refusal` says why the game has failed, if it has. Offsets are the caller's own.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.refusal: Refusal | None = None
        self._stack = _START_STACK
        self._moves = game.moves
        self._comments = game.comments  # where the next comment goes, if not on a move
        self._outer_lines: list[list[WrittenMove]] = []
        self._openings: list[Token] = []
        # The move that the next route completes. A round number comes before its route.
        self.next_move = plain_move(b"")
        self._is_closed = False
        self._last_kind = UNKNOWN
        self._last_start = self._last_end = 0

    def accepts(self, kind: int, start: int, end: int) -> bool:
        if self.refusal is not None:
            return False
        following = self._stack.following[kind]
        if following is None:
            following = self._stack.after(kind)
        if following is None:
            self.refuse(kind, start, end)
            return False
        self._stack = following
        self._last_kind = kind
        self._last_start = start
        self._last_end = end
        return True

    def refuse(self, kind: int, start: int, end: int) -> None:
        """Fail at this token, unless the game has failed already."""
        if self.refusal is None:
            last = Token(self._last_start, self._last_end, NAMES[self._last_kind])
            self.refusal = Refusal(Token(start, end, NAMES[kind]), last, self._openings)

    def forget_refusal_from(self, start: int) -> None:
        """Take back a failure in text that has turned out to be the next game's."""
        if self.refusal is not None and self.refusal.token.start >= start:
            self.refusal = None

    def add_move(self) -> None:
        self._moves.append(self.next_move)
        self.next_move = plain_move(b"")

    def add_mark(self, mark: str) -> None:
        if self._moves and not self._moves[-1].mark:
            self._moves[-1].mark = mark
        else:
            self.add_comment(mark)  # only if the grammar has been changed to allow it

    def add_comment(self, comment: str) -> None:
        if self._moves and not self._is_closed:
            self._moves[-1].comments.append(comment)
        else:
            self._comments.append(comment)

    def open_variation(self, start: int) -> None:
        variation = Variation()
        self._moves[-1].variations.append(variation)
        self._outer_lines.append(self._moves)
        self._openings.append(Token(start, start + 1, "OPEN"))
        self._moves = variation.moves
        self._comments = variation.comments

    def close_variation(self) -> None:
        self._moves = self._outer_lines.pop()
        self._openings.pop()

    def close_game(self) -> None:
        """Make later comments the game's closing comments."""
        self._is_closed = True
        self._comments = self.game.closing_comments
