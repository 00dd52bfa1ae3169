"""The viewer, for stepping through a file's games, reviewing them and practising."""

from copy import copy
from dataclasses import replace

from textual import events
from textual.timer import Timer

from starnotation.archive.explore import Book
from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.editor import Editor
from starnotation.record.game import Game
from starnotation.rules.legality import legal_move
from starnotation.rules.move import Move
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import help_text, overlays
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.game_list import GameList
from starnotation_viewer.terminal.practice import Practice, best_answer, judge_attempt
from starnotation_viewer.terminal.screen import ViewState

_KEYS = (
    "←→ move",
    "[] marks",
    "r review",
    "x practise",
    "h hints",
    "l games",
    "↑↓ line",
    "space play",
    "? help",
    "q quit",
)
_TYPING_KEYS = ("k3-m5 or click: a move", "Enter go on", "Esc stop")
_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SECONDS_PER_MOVE = 1.0
_MAX_TYPED = 60


class ViewApp(BoardApp):
    """If `play_from` is set when the app exits, the user wants to play on from that cursor."""

    HELP = help_text.VIEW_HELP

    def __init__(
        self,
        game_list: GameList,
        number: int,
        move: int | None,
        appearance: Appearance,
        opens_list: bool = False,
        book: Book | None = None,
    ) -> None:
        super().__init__(initial_cursor(game_list.verdict(number), move), appearance)
        self.play_from: Cursor | None = None
        self._game_list, self._number, self._book = game_list, number, book
        self._autoplay: Timer | None = None
        self._digits = ""
        self._typed: str | None = None  # The move being typed, or None outside move entry.
        self._tried_from: Cursor | None = None
        self._practice: Practice | None = None
        game = self.cursor.verdict.game
        warnings = [f"line {p.line}: {p.message}" for p in game.problems if p.code == "encoding"]
        self.state = replace(self.state, notice="; ".join([*warnings, *game.notes]))
        if opens_list:
            self.overlay = self._games_overlay()
        self.game_opened(is_at_start=not move)

    def game_opened(self, *, is_at_start: bool) -> None:
        """Called before a game is first drawn. It may replace `state`."""

    def may_analyse(self) -> bool:
        return not self._practice

    def full_state(self) -> ViewState:
        keys = _KEYS if self._typed is None else (f"move> {self._typed}_", *_TYPING_KEYS)
        game = self._game_list.counter_text(self._number)
        book = self._book.moves_from(self.cursor.position) if self._book else None
        return replace(self.state, game=game, status=self._status(), keys=keys, book=book)

    def _status(self) -> str:
        if self._digits:
            return f"go to {self._digits}_"
        if self._tried_from:
            return "trying moves; Esc goes back"
        return f"playing x{self.speed:g}" if self._autoplay else ""

    def on_key(self, event: events.Key) -> None:
        key = event.key
        digits, self._digits = self._digits, ""
        if self.overlay and (key != "q" or self.overlay.set_filter):
            self.handle_overlay_key(self.overlay, key, event.character)
        elif self._typed is not None:
            self._handle_typing(self._typed, key, event.character)
        elif key in ("plus", "equals_sign", "minus"):
            self._change_speed(-1 if key == "minus" else 1)
        elif key == "space" and not self._autoplay:
            self.go_to(self.cursor.at(0) if self.cursor.is_at_end else self.cursor)
            self._autoplay_step()
        else:
            if key not in ("f", "t"):
                self._pause()
            self._handle_key(key, digits)

    def _handle_key(self, key: str, digits: str) -> None:
        if key == "q":
            self.exit(0)
        elif key in tuple("0123456789") or (digits and key == "backspace"):
            # Jump after every digit. Enter only ends the number.
            self._digits = digits[:-1] if key == "backspace" else (digits + key)[-7:]
            self.go_to_number(int(self._digits or self.cursor.number))
        elif key == "full_stop" and digits:
            self.go_to_round(int(digits))
        elif key in ("n", "p"):
            self._open(self._number + (1 if key == "n" else -1))
        elif key == "l":
            self.show_overlay(self._games_overlay())
        elif key == "m":
            self._typed = ""
            self.show_notice(
                f"type a move for {self.cursor.position.seat} to try; nothing is saved"
            )
        elif key == "x":
            self._start_practice()
        elif key == "P":
            self._leave_to_play()
        elif key == "escape" and self._tried_from:
            back, self._tried_from = self._tried_from, None
            self.go_to(back)
        elif not self.handle_common_key(key):
            self.redraw()

    def _games_overlay(self) -> overlays.Overlay:
        return overlays.games_overlay(self._game_list, self.appearance, self._number, self._open)

    def _leave_to_play(self) -> None:
        if self.cursor.position.outcome:
            self.show_notice("the game is over here; go back to play on", is_error=True)
        else:
            self.play_from = self.cursor
            self.exit(0)

    def _handle_typing(self, typed: str, key: str, character: str | None) -> None:
        if key == "escape":
            self._typed = self._practice = None
            self.go_to(self.cursor)
        elif key == "enter":
            self._typed = "" if self._practice else None
            self.submit_move(typed.strip())
        else:
            if key == "backspace":
                self._typed = typed[:-1]
            elif character and character.isprintable():
                self._typed = (typed + character)[:_MAX_TYPED]
            self.redraw()

    def submit_move(self, move: str) -> None:
        try:
            if self._practice:
                self._practise(self._practice, move)
            elif move:
                self._try_move(move)
            else:
                self.go_to(self.cursor)
        except ValueError as error:
            self.show_notice(f"refused: {error}", is_error=True)

    def _try_move(self, move: str) -> None:
        editor = Editor(self.cursor.verdict, lambda _: None)
        editor.cursor = self.cursor
        if (
            self.cursor.is_at_end
            and self.cursor.verdict.outcome
            and not self.cursor.position.outcome
        ):
            editor.delete()  # Remove an ending such as a resignation, so that play can go on.
        editor.play(move)
        self._tried_from, self._typed = self._tried_from or self.cursor, None
        self.go_to(editor.cursor)

    def _start_practice(self) -> None:
        seats = self.cursor.position.rules.seats
        seat = self.appearance.bottom if self.appearance.bottom in seats else seats[0]
        practice = Practice(self.cursor.verdict, seat)
        if practice.count:
            self._practice, self._typed = practice, ""
            self._show_question(practice)
        else:
            self.show_notice(
                f"no move of {seat}'s is marked as a mistake: r reviews, and t changes seat"
            )

    def _show_question(self, practice: Practice) -> None:
        practice.is_answered = False
        self.go_to(practice.cursor)
        self.show_notice(practice.question)

    def _practise(self, practice: Practice, move: str) -> None:
        mistake = practice.mistake

        def show(answer: tuple[Move, bool, str]) -> None:
            tried, is_good, text = answer
            if self._practice is practice and practice.mistake is mistake:
                if is_good and move and not practice.is_answered:
                    practice.found += 1
                practice.is_answered |= is_good
                self.go_to(practice.cursor)
                then = "Enter goes on" if practice.is_answered else "Try again"
                notice = " ".join(filter(None, [f"{text}. {then}.", practice.reason]))
                self.show_notice(notice, scene=Scene.of_move(mistake.before, tried))

        if move:
            tried = legal_move(mistake.before, move)
            self.run_in_background(lambda: (tried, *judge_attempt(mistake, tried)), show)
        elif not practice.is_answered:
            self.run_in_background(
                lambda: (best := best_answer(mistake), True, f"better is {best}"), show
            )
        elif practice.number < practice.count:
            practice.number += 1
            self._show_question(practice)
        else:
            self._typed = self._practice = None
            self.show_notice(f"that was the last: you found {practice.found} of {practice.count}")

    def review_finished(self, verdict: Verdict, game: Game) -> None:
        if self._tried_from and self._tried_from.verdict is verdict:
            self._tried_from = Cursor(check(game)).at(self._tried_from.number)
            self._game_list.keep_review(self._number, self._tried_from.verdict)
            self.show_notice("the review is done; Esc goes back to it")
            return
        if self.cursor.verdict is not verdict:
            self.show_notice("the review is dropped, as another game is shown")
            return
        self.go_to(Cursor(check(game)).at(self.cursor.number))
        if not self._tried_from:
            self._game_list.keep_review(self._number, self.cursor.verdict)
        self.show_notice(
            f"{captions.review_summary(game)} ] goes to the next mark, and x practises."
        )

    def _open(self, number: int) -> None:
        count = self._game_list.count(number)
        if 1 <= number <= count:
            self._number, self._tried_from = number, None
            self.state = ViewState(initial_cursor(self._game_list.verdict(number), None))
            self.game_opened(is_at_start=True)
            self.set_state(self.state)
        elif number > count and self._game_list.read_error:
            self.show_notice(
                f"the rest cannot be read: {self._game_list.read_error}", is_error=True
            )
        else:
            self.show_notice(
                f"this is the {'last' if number > count else 'first'} game of the file"
            )

    def _change_speed(self, step: int) -> None:
        self.speed = _SPEEDS[max(0, min(len(_SPEEDS) - 1, _SPEEDS.index(self.speed) + step))]
        self.show_notice(f"speed x{self.speed:g}")

    def _autoplay_step(self) -> None:
        cursor = self.cursor.forward()
        hops = max(0, len(cursor.last.move.numbers) - 2) if cursor.last else 0
        seconds = _SECONDS_PER_MOVE * (1 + hops / 7) / self.speed
        self._autoplay = None if cursor.is_at_end else self.set_timer(seconds, self._autoplay_step)
        self.animate_move(cursor)

    def _pause(self) -> None:
        if self._autoplay:
            self._autoplay.stop()
            self._autoplay = None

    def on_mouse_down(self) -> None:
        self._pause()


def initial_cursor(verdict: Verdict, move: int | None) -> Cursor:
    """Start at `move` if given, or else at the start, or at the error of an invalid game."""
    # If the tags give no valid position, use a default board so that the problem can be shown.
    if not verdict.start:
        verdict = copy(verdict)
        verdict.start = verdict.line.start
    cursor = Cursor(verdict)
    if move is not None:
        return cursor.at(move)
    return cursor if verdict.valid else cursor.end()
