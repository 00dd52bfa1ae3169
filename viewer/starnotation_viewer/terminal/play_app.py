"""A game against the computer. It is the editor, with the computer playing the other seats."""

from collections.abc import Callable

from starnotation.files.write import StoredGame
from starnotation.matches.against_computer import Players, Sitting
from starnotation.matches.protocol import EngineError
from starnotation.rules.move import Move
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.edit_app import EditApp
from starnotation_viewer.terminal.screen import ViewState


class PlayApp(EditApp):
    """`choose` gives the computer's moves, on a background thread and one at a time."""

    KEYS = "k3-m5 move|^Z take back|h hints|←→ step|F1 help|^Q quit"
    mode = "play"
    _is_thinking = False

    def __init__(
        self,
        stored: StoredGame,
        appearance: Appearance,
        players: Players,
        choose: Callable[[Position], Move],
    ) -> None:
        self._players, self._choose = players, choose
        super().__init__(stored, appearance)

    def load(self, stored: StoredGame) -> None:
        self._sitting = Sitting(stored, self._players)
        self.stored, self.editor = stored, self._sitting.editor
        self.go_to(self.editor.cursor)
        self.tell(self._sitting.introduction())
        self.call_later(self._think)

    def describe(self, state: ViewState) -> None:
        super().describe(state)
        if self._is_thinking:
            state.status = "thinking"

    def shows_hints(self) -> bool:
        return super().shows_hints() and not self._is_thinking

    def action_take_back(self) -> None:
        with self.editing():
            self._sitting.take_back()

    def action_resign(self) -> None:
        with self.editing():
            self._sitting.resign()

    def after_change(self) -> None:
        verdict = self.cursor.verdict
        if not self._sitting.has_computer:
            self.tell("The tags no longer give the computer the other seats, so nobody answers.")
        elif self.cursor.path:
            self.tell("The computer does not answer in a variation; Esc leaves it.")
        elif verdict.outcome and self.cursor.is_at_end and not verdict.game.closing_comments:
            self.tell("Type review to see where the game turned, or new for another.")
        self._think()

    def _think(self) -> None:
        position = self._sitting.awaited_position()
        if not position or self._is_thinking:
            return

        def choose() -> None:
            try:
                self.report(self._reply, position, self._choose(position))
            except EngineError as error:
                self.report(self._fail, error)

        self._is_thinking = True
        self.redraw()
        self.in_background(choose)

    def _fail(self, error: EngineError) -> None:
        self._is_thinking = False
        self.tell(f"{error}; Ctrl-Z and a move ask it again", is_error=True)

    def _reply(self, position: Position, move: Move) -> None:
        self._is_thinking = False
        if position != self._sitting.awaited_position():  # A move was taken back in the meantime.
            self._think()
            return
        notice = self.state.notice
        with self.editing():
            self._sitting.reply(move)
        verdict = self.cursor.verdict
        others = verdict.moves[1 - len(position.rules.seats) : -1]
        if not self._sitting.has_begun:
            self.tell(notice)  # The user has yet to read the introduction.
        elif others and not verdict.outcome and not self._is_thinking:
            self.tell("; ".join(map(captions.move_text, others)))
        elif not verdict.outcome:
            self.animate_move(self.cursor)
