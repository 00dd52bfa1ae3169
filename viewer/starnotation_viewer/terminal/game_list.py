"""The games of a file or folder, read lazily."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.files.safeguards import by_name
from starnotation.formats.reading import ReadOptions, SplitGame, split_file_for_selection, to_game
from starnotation.formats.registry import format_of_extension
from starnotation.paths import Selection, error_reason, search_folder
from starnotation.problems.wording import isolated, shortened
from starnotation.reviewing.puzzles import puzzle_of
from starnotation_viewer import captions

_LOOK_AHEAD = 9


class GameList:
    """Games are numbered from 1. If reading failed, `read_error` says why."""

    def __init__(self, games: Iterator[SplitGame], options: ReadOptions) -> None:
        self._unread, self._options = games, options
        self._games: list[SplitGame] = []
        self._labels: dict[int, str] = {}
        self._reviewed: dict[int, Verdict] = {}
        self._is_puzzle: list[bool] = []
        self._is_complete = self._is_folder = False
        self.read_error: str | None = None

    @classmethod
    def of_folder(cls, path: str, selection: Selection, options: ReadOptions) -> "GameList":
        """List a folder's games, skipping other kinds of file and going on after a read error."""

        def games() -> Iterator[SplitGame]:
            found = search_folder(path, selection)
            for error in found.errors:
                game_list.read_error = f"{error.filename}: {error_reason(error)}"
            for name in (
                name for name in found.names if format_of_extension(name) or not by_name(name)
            ):
                try:
                    yield from (
                        cut for cut in split_file_for_selection(name, options) if cut.source.number
                    )
                except OSError as error:
                    game_list.read_error = f"{name}: {error_reason(error)}"

        game_list = cls(games(), options)
        game_list._is_folder = True
        return game_list

    def count(self, wanted: int) -> int:
        """Read as far as game `wanted`, and return how many games have been read."""
        if not self._is_complete and wanted > len(self._games):
            try:
                self._games.extend(islice(self._unread, min(wanted, 1 << 40) - len(self._games)))
            except OSError as error:
                self.read_error = error_reason(error)
            self._is_complete = len(self._games) < wanted
        return len(self._games)

    def counter_text(self, number: int) -> str:
        """Return `game 2/7`, or `game 2/11+` if the rest has not been read yet."""
        known = self.count(number + _LOOK_AHEAD)
        return f"game {number}/{known}{'' if self._is_complete else '+'}"

    def puzzle_count_text(self) -> str:
        """Return how many games are puzzles: `7`, or `11+` if the rest has not been read yet."""
        for number in range(len(self._is_puzzle) + 1, len(self._games) + 1):
            self._is_puzzle.append(bool(puzzle_of(self.verdict(number))))
        return f"{sum(self._is_puzzle)}{'' if self._is_complete else '+'}"

    def verdict(self, number: int) -> Verdict:
        self.count(number)
        return self._reviewed.get(number) or check(to_game(self._games[number - 1], self._options))

    def keep_review(self, number: int, review_finished: Verdict) -> None:
        """Keep a reviewed game in memory. The file is not changed."""
        self._reviewed[number] = review_finished

    def label(self, number: int) -> str:
        if number not in self._labels:
            verdict = self.verdict(number)
            tags = verdict.game.tags
            result = verdict.result if verdict.valid else "invalid"
            file = PurePath(verdict.game.source.file).name if self._is_folder else ""
            names = [captions.players(verdict, 20), tags.get("Date"), tags.get("Event"), file]
            summary = f"{result:>7} {len(verdict.line.routes):4} moves"
            if puzzle := puzzle_of(verdict):
                summary = " puzzle"
                names = [puzzle.question, *names, tags.get("Source")]
            words = "  ".join(isolated(shortened(name, 70)) for name in names if name)
            self._labels[number] = f"{summary}  {words}"
        return self._labels[number]

    def matching(self, words: str) -> Iterator[int]:
        """Yield the numbers of the games whose labels contain every word, ignoring case."""
        wanted, number = words.casefold().split(), 1
        while self.count(number) >= number:
            if all(word in self.label(number).casefold() for word in wanted):
                yield number
            number += 1
