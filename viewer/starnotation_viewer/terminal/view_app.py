"""The viewer: stepping, studying, and choosing among a file's games."""

from copy import copy
from dataclasses import replace

from textual import events
from textual.timer import Timer

from starnotation.archive.book import Book
from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor
from starnotation.checking.illegal_moves import legal_move
from starnotation.checking.verdict import Verdict
from starnotation.editing.editor import Editor
from starnotation.record.game import Game
from starnotation.rules.move import Move
from starnotation_viewer import captions
from starnotation_viewer.scene import Scene
from starnotation_viewer.terminal import pages
from starnotation_viewer.terminal.app import BoardApp
from starnotation_viewer.terminal.library import Library
from starnotation_viewer.terminal.look import Look
from starnotation_viewer.terminal.practice import Practice, answer_for, judged
from starnotation_viewer.terminal.screen import Shown

_KEYS = (
    "←→ move",
    "[] marks",
    "r review",
    "x practise",
    "h hint",
    "l games",
    "↑↓ line",
    "space play",
    "? help",
    "q quit",
)
_TYPING_KEYS = ("k3-m5 or click: a move", "Enter go on", "Esc stop")
_PACES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SECONDS_A_MOVE = 1.0


class ViewApp(BoardApp):
    """If it ends with `play_from` set, the user wants to play on from there."""

    HELP = pages.VIEW_HELP

    def __init__(
        self,
        library: Library,
        number: int,
        move: int | None,
        look: Look,
        opens_list: bool = False,
        book: Book | None = None,
    ) -> None:
        super().__init__(opening_place(library.verdict(number), move), look)
        self.play_from: Cursor | None = None
        self._library, self._number, self._book = library, number, book
        self._player: Timer | None = None
        self._digits = ""
        self._typed: str | None = None  # the move being typed, if one is asked for
        self._tried_from: Cursor | None = None
        self._practice: Practice | None = None
        game = self.cursor.verdict.game
        guessed = [f"line {p.line}: {p.message}" for p in game.problems if p.code == "encoding"]
        self.shown = replace(self.shown, notice="; ".join([*guessed, *game.notes]))
        if opens_list:
            self.page = self._list()

    def dressed(self) -> Shown:
        status = f"playing x{self.pace:g}" if self._player else ""
        status = "trying moves; Esc goes back" if self._tried_from else status
        status = f"go to {self._digits}_" if self._digits else status
        status = status if self._typed is None else f"move: {self._typed}_"
        keys = _KEYS if self._typed is None else _TYPING_KEYS
        game = self._library.place(self._number)
        book = self._book.moves_from(self.cursor.position) if self._book else None
        return replace(self.shown, game=game, status=status, keys=keys, book=book)

    def on_key(self, event: events.Key) -> None:
        key = event.key
        digits, self._digits = self._digits, ""
        if self.page and (key != "q" or self.page.narrow):
            self.steer_page(self.page, key, event.character)
        elif self._typed is not None:
            self._type(self._typed, key, event.character)
        elif key in ("plus", "equals_sign", "minus"):
            self._change_pace(-1 if key == "minus" else 1)
        elif key == "space" and not self._player:
            self.go(self.cursor.at(0) if self.cursor.is_at_end else self.cursor)
            self._play_on()
        else:
            if key not in ("f", "t"):
                self._pause()
            self._act(key, digits)

    def _act(self, key: str, digits: str) -> None:
        if key == "q":
            self.exit(0)
        elif key in tuple("0123456789") or (digits and key == "backspace"):
            # Each digit goes there at once; Enter only closes the number.
            self._digits = digits[:-1] if key == "backspace" else (digits + key)[-7:]
            self.go_to_number(int(self._digits or self.cursor.number))
        elif key == "full_stop" and digits:
            self.go_to_round(int(digits))
        elif key in ("n", "p"):
            self._open(self._number + (1 if key == "n" else -1))
        elif key == "l":
            self.cover(self._list())
        elif key == "m":
            self._typed = ""
            self.tell(f"type a move for {self.cursor.position.seat} to try; nothing is saved")
        elif key == "x":
            self._start_practice()
        elif key == "P":
            self._leave_to_play()
        elif key == "escape" and self._tried_from:
            back, self._tried_from = self._tried_from, None
            self.go(back)
        elif not self.steer(key):
            self.redraw()

    def _list(self) -> pages.Page:
        return pages.games_page(self._library, self.look, self._number, self._open)

    def _leave_to_play(self) -> None:
        if self.cursor.position.outcome:
            self.tell("the game is over here; go back to play on", is_alarm=True)
        else:
            self.play_from = self.cursor
            self.exit(0)

    def _type(self, typed: str, key: str, sign: str | None) -> None:
        if key == "escape":
            self._typed = self._practice = None
            self.go(self.cursor)
        elif key == "enter":
            self._typed = "" if self._practice else None
            self.move_by_click(typed.strip())
        else:
            is_sign = sign and sign.isprintable()
            self._typed = (
                typed[:-1] if key == "backspace" else typed + (str(sign) if is_sign else "")
            )
            self.redraw()

    def move_by_click(self, move: str) -> None:
        try:
            if self._practice:
                self._practise(self._practice, move)
            elif move:
                self._try(move)
            else:
                self.go(self.cursor)
        except ValueError as error:
            self.tell(f"refused: {error}", is_alarm=True)

    def _try(self, move: str) -> None:
        editor = Editor(self.cursor.verdict, lambda _: None)
        editor.cursor = self.cursor
        if (
            self.cursor.is_at_end
            and self.cursor.verdict.outcome
            and not self.cursor.position.outcome
        ):
            editor.delete()  # the ending off the board
        editor.play(move)
        self._tried_from, self._typed = self._tried_from or self.cursor, None
        self.go(editor.cursor)

    def _start_practice(self) -> None:
        seats = self.cursor.position.rules.seats
        seat = self.look.bottom if self.look.bottom in seats else seats[0]
        practice = Practice(self.cursor.verdict, seat)
        if practice.count:
            self._practice, self._typed = practice, ""
            self._ask(practice)
        else:
            self.tell(f"no move of {seat}'s is marked as a mistake: r reviews, and t changes seat")

    def _ask(self, practice: Practice) -> None:
        practice.is_answered = False
        self.go(practice.cursor)
        self.tell(practice.question)

    def _practise(self, practice: Practice, move: str) -> None:
        mistake = practice.mistake

        def show(answer: tuple[Move, bool, str]) -> None:
            tried, is_good, words = answer
            if self._practice is practice and practice.mistake is mistake:
                practice.found += is_good and bool(move) and not practice.is_answered
                practice.is_answered |= is_good
                self.go(practice.cursor)
                then = "Enter goes on" if practice.is_answered else "Try again"
                self.tell(f"{words}. {then}.", scene=Scene.of_move(mistake.before, tried))

        if move:
            tried = legal_move(mistake.before, move)
            self.think(lambda: (tried, *judged(mistake, tried)), show)
        elif not practice.is_answered:
            self.think(lambda: (best := answer_for(mistake), True, f"better is {best}"), show)
        elif practice.number < practice.count:
            practice.number += 1
            self._ask(practice)
        else:
            self._typed = self._practice = None
            self.tell(f"that was the last: you found {practice.found} of {practice.count}")

    def reviewed(self, verdict: Verdict, game: Game) -> None:
        if self._tried_from and self._tried_from.verdict is verdict:
            self._tried_from = Cursor(check(game)).at(self._tried_from.number)
            self._library.keep(self._number, self._tried_from.verdict)
            self.tell("the review is done; Esc goes back to it")
            return
        if self.cursor.verdict is not verdict:
            self.tell("the review is dropped, as another game is shown")
            return
        self.go(Cursor(check(game)).at(self.cursor.number))
        if not self._tried_from:
            self._library.keep(self._number, self.cursor.verdict)
        self.tell(f"{captions.review_words(game)} ] goes to the next mark, and x practises.")

    def _open(self, number: int) -> None:
        count = self._library.count(number)
        if 1 <= number <= count:
            self._number, self._tried_from = number, None
            self.go(opening_place(self._library.verdict(number), None))
        elif number > count and self._library.trouble:
            self.tell(f"the rest cannot be read: {self._library.trouble}", is_alarm=True)
        else:
            self.tell(f"this is the {'last' if number > count else 'first'} game of the file")

    def _change_pace(self, step: int) -> None:
        self.pace = _PACES[max(0, min(len(_PACES) - 1, _PACES.index(self.pace) + step))]
        self.tell(f"speed x{self.pace:g}")

    def _play_on(self) -> None:
        cursor = self.cursor.forward()
        hops = max(0, len(cursor.last.move.numbers) - 2) if cursor.last else 0
        seconds = _SECONDS_A_MOVE * (1 + hops / 7) / self.pace
        self._player = None if cursor.is_at_end else self.set_timer(seconds, self._play_on)
        self.fly(cursor)

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    def on_mouse_down(self) -> None:
        self._pause()


def opening_place(verdict: Verdict, move: int | None) -> Cursor:
    """The move asked for; else the start, or the fault of an invalid game."""
    # Tags that give no position still get a board, for their problem to be shown beside.
    if not verdict.start:
        verdict = copy(verdict)
        verdict.start = verdict.line.start
    cursor = Cursor(verdict)
    return cursor.at(move) if move is not None else cursor if verdict.valid else cursor.end()
