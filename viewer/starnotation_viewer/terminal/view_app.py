"""The viewer: step through the games of a file or a folder, review them, and learn from them.

Viewing never changes a record. A move that the user tries, or makes in a puzzle, goes into a
record of its own, and Esc goes back *home*: to the latest cursor in the game as it was read.
"""

import os
import sys
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import count, islice, takewhile
from pathlib import PurePath

from rich.text import Text
from textual import events
from textual.timer import Timer

from starnotation.archive.explore import Book
from starnotation.checking.check import check
from starnotation.checking.cursor import Cursor
from starnotation.checking.verdict import Verdict
from starnotation.editing.editor import Editor
from starnotation.files.read import split_file
from starnotation.files.safeguards import by_name
from starnotation.formats.reading import ReadOptions, SplitGame, single_games, to_game
from starnotation.formats.registry import format_of_extension
from starnotation.paths import STANDARD_INPUT, Selection, describe_file_error, search_folder
from starnotation.problems.wording import isolated, shortened
from starnotation.record.game import Game
from starnotation.reviewing.puzzles import puzzle_of, solution_warnings
from starnotation.rules.position import Position
from starnotation_viewer import captions
from starnotation_viewer.palette import MUTED
from starnotation_viewer.review_data import lessons_of
from starnotation_viewer.scene import scenes_in_flight
from starnotation_viewer.terminal.app import SECONDS_PER_HOP, BoardApp
from starnotation_viewer.terminal.board_drawing import Appearance
from starnotation_viewer.terminal.lessons import Attempt, Practice
from starnotation_viewer.terminal.screen import SCROLL_STEPS, Overlay, ViewState

# The key hints. A narrow screen drops those before the last two.
_KEYS = "←→ move|[] marks|r review|x practise|h hints|l games|↑↓ line|space play|? help|q quit"
_TYPING_KEYS = "k3-m5 or click: a move|Enter go on|Esc stop"
_SOLVING_KEYS = " or type:|piece|answer|next|help|quit"
_ANSWERED_KEYS = "Enter next|x try again|←→ move|h hints|l list|? help|q quit"
_KEYS_WHILE_PLAYING = ("space", "plus", "equals_sign", "minus", "f", "t")
_MIN_SPEED, _MAX_SPEED = 0.25, 8
_MAX_TYPED = 60
_LOOK_AHEAD = 9


def _after_key(typed: str, key: str, character: str | None) -> str | None:
    """Return the typed text after a key, or None if that key does not type."""
    if key == "backspace":
        return typed[:-1]
    return (typed + character)[:_MAX_TYPED] if character and character.isprintable() else None


class GameList:
    """The games of a file or a folder, which are numbered from 1 and read only when needed.

    `read_error` says why some are missing, if they are. If the system could not read a file, as
    opposed to its text being at fault, `is_unreadable` is set too.
    """

    read_error = ""
    is_unreadable = _is_complete = False

    def __init__(self, path: str, selection: Selection, options: ReadOptions) -> None:
        self.is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        self._unread, self._options = self._read(path, selection), options
        self._games: list[SplitGame] = []
        self.reviewed: dict[int, Verdict] = {}
        self.label = cache(self._label)
        self._is_puzzle = cache(lambda number: bool(puzzle_of(self.verdict(number))))

    def _read(self, path: str, selection: Selection) -> Iterator[SplitGame]:
        names = [path]
        if self.is_folder:
            found = search_folder(path, selection)
            names = [name for name in found.names if format_of_extension(name) or not by_name(name)]
            for error in found.errors:
                self._cannot_read(error.filename, error)
        for name in names:
            try:
                for game in single_games(split_file(name, self._options)):
                    if game.source.number:
                        yield game
                    elif not self.is_folder or game.problems[0].code != "no-game":
                        self.read_error = f"{name}: {game.problems[0].message}"
            except OSError as error:
                self._cannot_read(name, error)
        self._is_complete = True

    def _cannot_read(self, name: str, error: OSError) -> None:
        self.read_error, self.is_unreadable = describe_file_error(name, error), True

    def count(self, wanted: int = sys.maxsize) -> int:
        """Read as far as game `wanted`, and return how many games have been read."""
        self._games += islice(self._unread, max(0, min(wanted, sys.maxsize) - len(self._games)))
        return len(self._games)

    def has(self, number: int) -> bool:
        return 1 <= number <= self.count(number)

    def counts(self, number: int, of_puzzles: bool = False) -> str:
        """Return `7`, or `11+` if the games long after game `number` have not been read yet."""
        known = self.count(number + _LOOK_AHEAD)
        if of_puzzles:
            known = sum(map(self._is_puzzle, range(1, known + 1)))
        return f"{known}{'' if self._is_complete else '+'}"

    def verdict(self, number: int) -> Verdict:
        self.count(number)
        return self.reviewed.get(number) or check(to_game(self._games[number - 1], self._options))

    def _label(self, number: int) -> str:
        verdict = self.verdict(number)
        tags, puzzle = verdict.game.tags, puzzle_of(verdict)
        result = verdict.result if verdict.valid else "invalid"
        file = PurePath(verdict.game.source.file).name if self.is_folder else ""
        names = [captions.players(verdict, 20), tags.get("Date"), tags.get("Event"), file]
        summary = f"{result:>7} {len(verdict.line.routes):4} moves"
        if puzzle:
            summary, names = " puzzle", [puzzle.question, *names, tags.get("Source")]
        return "  ".join([summary, *(isolated(shortened(name, 70)) for name in names if name)])

    def matching(self, words: str) -> Iterator[int]:
        """Yield the numbers of the games whose labels contain every word, ignoring case."""
        for number in takewhile(self.has, count(1)):
            if all(word in self.label(number).casefold() for word in words.casefold().split()):
                yield number


class _GameMenu(Overlay):
    """The list of games. They are read and filtered only as far as it is scrolled."""

    keys = "↑↓ choose|Enter open|Esc back"
    _filter = ""

    def __init__(self, app: "ViewApp") -> None:
        super().__init__("Games", [])
        self._app, self._selected = app, app.number - 1
        self._shown: list[int] = []

    def press(self, key: str, character: str | None = None) -> bool:
        typed = _after_key(self._filter, key, character)
        if typed is not None:
            self._filter, self._selected = typed, 0
            return True
        if key == "enter":
            self.click(self._selected - self.top + 1)
        self._selected += SCROLL_STEPS.get(key, 0)
        return key in SCROLL_STEPS

    def click(self, line: int) -> None:
        if 1 <= line <= len(self._shown):
            self._app.open(self._shown[line - 1])

    def rows(self, height: int) -> list[Text]:
        games, look = self._app.games, self._app.appearance
        found = [*islice(games.matching(self._filter), max(0, self._selected) + height)]
        words = f"{self._filter}_" if self._filter else "type to filter"
        self.subheading = look.safe_text(
            f"   {words}   {games.read_error}", "" if self._filter else MUTED
        )
        self._selected = max(0, min(self._selected, len(found) - 1))
        self.top = min(self._selected, max(self.top, self._selected - height + 1))
        self._shown = found[self.top :][:height]
        rows = []
        for index, number in enumerate(self._shown, self.top):
            sign, style = (">", "reverse") if index == self._selected else (" ", "")
            rows.append(look.safe_text(f"{sign}{number:5}  {games.label(number)}", style))
        return rows or [Text(" No game has those words.", MUTED)]


class ViewApp(BoardApp):
    """If `play_from` is set when the app exits, the user wants to play on from there."""

    play_from: Position | None = None
    _autoplay: Timer | None = None
    _digits = ""
    _typed: str | None = None  # The move or command being typed, if keys go to such a line.
    _lesson: Practice | Attempt | None = None

    def __init__(
        self,
        games: GameList,
        number: int,
        move: int | None,
        appearance: Appearance,
        book: Book | None = None,
        *,
        turns_to_solver: bool = True,
    ) -> None:
        super().__init__(appearance)
        self.games, self._book, self._turns_to_solver = games, book, turns_to_solver
        self._attempts: dict[int, Attempt] = {}
        self.open(number, move)

    def open(self, number: int, move: int | None = None) -> None:
        """Open a game at `move`, or else at its start, its puzzle or its error."""
        verdict = self.games.verdict(number)
        if not verdict.start:  # The tags give no position, so show the problem on a usual board.
            verdict = copy(verdict)
            verdict.start = verdict.line.start
        self.number, self._home = number, Cursor(verdict).at(move or 0)
        if move is None and not verdict.valid:
            self._home = self._home.end()
        self._set_lesson(None)
        self.go_to(self._home)
        puzzle = puzzle_of(verdict)
        if puzzle:
            self._attempts.setdefault(number, Attempt(puzzle)).puzzle = puzzle
            if self._turns_to_solver:
                self.appearance = replace(self.appearance, bottom=puzzle.seat)
            if not move:
                self.action_practise()
        self._last_lesson = 0
        if lessons_of(verdict) and not move:
            self.state.notice += " L steps through the review's lessons."
        self.state.notice += " " + "; ".join([*verdict.game.notes, *solution_warnings(verdict)])

    def set_state(self, state: ViewState) -> None:
        super().set_state(state)
        if not self._is_away:
            self._home = state.cursor

    @property
    def _is_away(self) -> bool:
        return self.cursor.verdict is not self._home.verdict

    def shows_hints(self) -> bool:
        return self.wants_hints and not self._lesson

    def describe(self, state: ViewState) -> None:
        attempt = self._attempts.get(self.number)
        state.game = f"game {self.number}/{self.games.counts(self.number)}"
        if self._digits:
            state.status = f"go to {self._digits}_"
        elif self._autoplay:
            state.status = f"playing x{self.speed:g}"
        elif attempt:
            state.status = self._score()
        elif self._is_away:
            state.status = "trying moves; Esc goes back"
        state.keys = _ANSWERED_KEYS if attempt else _KEYS
        line = f"move> {self._typed}_".ljust(15)
        if attempt and self._lesson:
            state.question, state.keys = attempt.puzzle.question, f"{line}|{_SOLVING_KEYS}"
        elif self._typed is not None:
            state.keys = f"{line}|{_TYPING_KEYS}"
        if self._book and not state.question:
            state.book = self._book.moves_from(self.cursor.position)

    def _results(self, *wanted: str) -> int:
        return sum(attempt.result in wanted for attempt in self._attempts.values())

    def _score(self) -> str:
        total = self.games.counts(self.number, of_puzzles=True)
        return f"solved {self._results('first', 'retried')} of {total}"

    async def on_key(self, event: events.Key) -> None:
        key = event.key
        digits, self._digits = self._digits, ""
        if key not in _KEYS_WHILE_PLAYING:
            self._pause()
        with self.answering():
            if self.overlay:
                await self.run_command(key, event.character)
            elif self._typed is not None:
                await self._type(self._typed, key, event.character)
            elif key.isdecimal() or (digits and key == "backspace"):
                # Jump after every digit. Enter only ends the number.
                self._digits = _after_key(digits[-7:], key, key) or ""
                self.go_to_number(self._digits or digits)
            elif digits and key == "full_stop":
                self.go_to_number(f"{digits}.")
            elif not digits or key != "enter":
                await self.run_command(key)

    async def _type(self, typed: str, key: str, character: str | None) -> None:
        is_solving = self.mode == "solve"
        if key == "enter":
            self._typed = "" if self._lesson else None
            if not (is_solving and await self.run_command(typed.strip().lower())):
                self.submit_move(typed.strip())
        elif key == "escape" and not is_solving:
            self._set_lesson(None)
            self.tell("")
        elif key == "escape":
            self._typed = ""
            if not typed:
                self.action_practise()
        elif key == "f1":
            self.action_help()
        else:
            after = _after_key(typed, key, character)
            self._typed = typed if after is None else after

    def _set_lesson(self, lesson: Practice | Attempt | None) -> None:
        self._lesson, self._typed = lesson, "" if lesson else None
        self.mode = "solve" if isinstance(lesson, Attempt) else "view"

    def submit_move(self, move: str) -> None:
        cursor = self.cursor
        if self._lesson:
            self.set_state(self._lesson.submit(move))
            if self._lesson.is_over:
                self._set_lesson(None)
        elif move:
            editor = Editor(cursor.verdict, lambda _: None)
            editor.cursor = cursor
            if cursor.is_at_undecided_end and cursor.verdict.outcome:
                editor.delete()  # Remove an ending such as a resignation, so that play can go on.
            editor.play(move)
            self._typed = None
            self.go_to(editor.cursor)
        else:
            self.tell("")

    def action_try_move(self) -> None:
        self._typed = ""
        self.tell(f"Type a move for {self.cursor.position.seat} to try; nothing is saved.")

    def action_leave(self) -> None:
        if self._is_away:
            self.go_to(self._home)
        else:
            super().action_leave()

    def action_practise(self) -> None:
        """Start this game's puzzle again or, if it is none, go through its mistakes."""
        seats, bottom = self.cursor.position.rules.seats, self.appearance.bottom
        seat = bottom if bottom in seats else seats[0]
        lesson = self._attempts.get(self.number) or Practice(self._home.verdict, seat)
        self._set_lesson(lesson)
        self.set_state(lesson.start())

    def action_answer(self) -> None:
        self.set_state(self._attempts[self.number].give_up())
        self._set_lesson(None)

    def action_piece(self) -> None:
        self.set_state(self._attempts[self.number].which_piece())

    def action_next_puzzle(self) -> None:
        if self.number not in self._attempts:
            return
        if self.games.has(self.number + 1):
            self.open(self.number + 1)
        else:
            at_once = f"{self._results('first')} at the first try"
            self.tell(f"That was the last puzzle. You {self._score()}, {at_once}.")

    def action_open(self, step: int) -> None:
        if self.games.has(self.number + step):
            self.open(self.number + step)
        elif step > 0 and self.games.read_error:
            self.tell(f"No more games: {self.games.read_error}", is_error=True)
        else:
            self.tell(f"This is the {'last' if step > 0 else 'first'} game of the file.")

    def action_list(self) -> None:
        self.overlay = _GameMenu(self)

    def action_play_on(self) -> None:
        if self.cursor.position.outcome:
            raise ValueError("the game is over here; go back to play on")
        self.play_from = self.cursor.position
        self.exit()

    def action_review(self) -> None:
        number = self.number

        def keep(game: Game) -> None:
            reviewed = self.games.reviewed[number] = check(game)
            if number != self.number:
                return
            was_away = self._is_away
            self._home = Cursor(reviewed).at(self._home.number)
            if was_away or self._lesson:
                self.tell("The review is done; Esc goes back to it.")
            else:
                self.go_to(self._home)
                self.tell(
                    f"{captions.review_summary(game)} L shows a lesson, ] a mark, and x practises."
                )

        self.start_review(self._home.verdict, keep)

    def action_speed(self, factor: float) -> None:
        self.speed = max(_MIN_SPEED, min(self.speed * factor, _MAX_SPEED))
        self.tell(f"Speed x{self.speed:g}")

    def action_autoplay(self) -> None:
        if self._autoplay:
            self._pause()
            return
        if self.cursor.is_at_end:
            self.go_to(self.cursor.at(0))
        self._play_next()

    def _play_next(self) -> None:
        cursor = self.cursor.forward()
        self._autoplay = None
        if not cursor.is_at_end:
            seconds = 1 + SECONDS_PER_HOP * len(scenes_in_flight(cursor))
            self._autoplay = self.after(seconds, self._play_next)
        self.animate_move(cursor)

    def _pause(self) -> None:
        if self._autoplay:
            self._autoplay.stop()
        self._autoplay = None

    def on_mouse_down(self) -> None:
        self._pause()
