"""A game against the computer. It is the editor, with the computer playing the other seats."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from starnotation.checking.cursor import Cursor
from starnotation.files.rewrite import StoredGame
from starnotation.rules.board import Seat
from starnotation.rules.distance import distance_left
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.terminal import help_text
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.edit_app import EditApp
from starnotation_viewer.terminal.screen import ViewState

_KEYS = ("k3-m5 move", "^Z take back", "h hints", "←→ step", "F1 help", "^Q quit")


class PlayApp(EditApp):
    """`opponent` is called on a background thread, for one position at a time."""

    HELP = help_text.PLAY_HELP

    def __init__(
        self,
        stored: StoredGame,
        appearance: Appearance,
        seat: Seat,
        opponent: Callable[[Position], Move],
    ) -> None:
        self._seat, self._opponent = seat, opponent
        self._is_thinking = False
        super().__init__(stored, appearance)

    def welcome(self) -> str:
        how = "Type a move, or click a piece and then a hole."
        return f"You are {self._seat}. {how} The game is saved in {self.stored.path}."

    def on_mount(self) -> None:
        self.call_next(self.after_change)

    def full_state(self) -> ViewState:
        state = super().full_state()
        return replace(state, keys=_KEYS, status="thinking" if self._is_thinking else state.status)

    def may_analyse(self) -> bool:
        return not self._is_thinking

    @property
    def _end(self) -> Cursor:
        return Cursor(self.cursor.verdict).end()

    @property
    def _is_computers_turn(self) -> bool:
        end = self._end
        is_open = end.verdict.valid and not end.verdict.outcome
        return is_open and self._user_has_seat and end.position.seat != self._seat

    @property
    def _user_has_seat(self) -> bool:
        return self._seat in self.cursor.position.rules.seats

    def run_command(self, word: str, text: str) -> bool:
        if word in ("undo", "u", "back", "takeback"):
            self.apply_edit(self._take_back)
        elif word == "resign":
            position = self._end.position
            places = [at for at, seat in enumerate(position.rules.seats) if seat != self._seat]
            leader = min(places, key=partial(distance_left, position))
            self.run_line(f"win {position.rules.seats[leader]}")
        else:
            return super().run_command(word, text)
        return True

    def _take_back(self) -> None:
        """Undo the user's last move and the replies to it, or first an ending such as a
        resignation.
        """
        if self.cursor.path:
            self.editor.delete()
            return
        end = self._end
        own = [n for n, played in enumerate(end.verdict.moves, 1) if played.move.seat == self._seat]
        is_ended_off_board = end.verdict.outcome and not end.position.outcome
        if not own and not is_ended_off_board:
            raise ValueError("you have made no move to take back")
        self.editor.cursor = end if is_ended_off_board else end.at(own[-1])
        self.editor.delete()

    def before_a_move(self) -> None:
        if self._is_computers_turn and not self.editor.cursor.path and self.editor.cursor.is_at_end:
            raise ValueError(f"it is {self._end.position.seat}'s turn")

    def after_change(self) -> None:
        end = self._end
        if not self._user_has_seat:
            self.show_notice(f"{self._seat}, your seat, is not in this game, so nobody answers.")
        elif self.cursor.path and not self._is_computers_turn:
            self.show_notice("the computer does not answer in a variation; Esc leaves it.")
        elif (
            end.verdict.outcome and self.cursor.is_at_end and not end.verdict.game.closing_comments
        ):
            self.show_notice("type review to see where the game turned, or new for another.")
        elif self._is_computers_turn and not self._is_thinking:
            self._is_thinking, position = True, end.position
            self.redraw()
            self.run_in_background(
                lambda: self._opponent(position), lambda move: self._reply(position, move)
            )

    def _reply(self, position: Position, move: Move) -> None:
        self._is_thinking = False
        # The user may have taken a move back while the computer was thinking.
        if not self._is_computers_turn or self._end.position != position:
            self.after_change()
            self.redraw()
            return

        def play() -> None:
            self.editor.cursor = self._end
            self.editor.play(move)

        # If the move cannot be saved, do not ask for another: that would fail too.
        if self.apply_edit(play) and not self._end.verdict.outcome:
            others = self._end.verdict.moves[1 - len(position.rules.seats) : -1]
            if others and not self._is_computers_turn:
                self.show_notice("; ".join(map(captions.move_text, others)))
            else:
                self.animate_move(self.cursor)

    def background_failed(self, error: Exception) -> None:
        was_a_reply, self._is_thinking = self._is_thinking, False
        advice = "; Ctrl-Z and a move ask it again" if was_a_reply else ""
        self.show_notice(f"{error}{advice}", is_error=True)
