"""What `fmt` does: put each valid game of a file in the written form."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.editing.tidy import text_of
from starnotation.files.paths import STANDARD_INPUT
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.notation.write import TooLargeToWrite
from starnotation.rewriting.draft import Draft
from starnotation.rewriting.raw_game import RawGame, gap_after, stays_apart

_BATCH_SIZE = 32
_RUNS_TOGETHER = "tidied, it would run into the game before it, which is left as it is"


class FormattedGame(NamedTuple):
    """`text` is the written form. A valid game that is left as it is has a `refusal` instead."""

    game: RawGame
    findings: Findings
    text: str = ""
    refusal: str = ""


Work = Callable[[list[RawGame]], list[FormattedGame]]


def format_games(
    draft: Draft,
    map_batches: Callable[[Work, Iterator[list[RawGame]]], Iterable[list[FormattedGame]]],
) -> Iterator[FormattedGame]:
    """Fill the draft, and yield what became of each game."""
    games = draft.file.games(require_record=draft.file.path != STANDARD_INPUT)
    batches = iter(lambda: list(islice(games, _BATCH_SIZE)), [])
    kept = ""  # the game before, if it was left as it is
    for tidied in chain.from_iterable(
        map_batches(partial(_format_batch, draft.file.options), batches)
    ):
        game, text = tidied.game, tidied.text
        gap = gap_after(kept) if kept else ""
        if text and (not kept or stays_apart(kept + gap, text)):
            draft.replace(game, gap + text + ("" if game.is_last else "\n"))
            kept = ""
            yield tidied
        else:
            draft.keep(game)
            kept = game.text
            yield tidied._replace(text="", refusal=_RUNS_TOGETHER) if text else tidied


def _format_batch(options: ReadOptions, batch: list[RawGame]) -> list[FormattedGame]:
    return [_format_game(options, game) for game in batch]


def _format_game(options: ReadOptions, game: RawGame) -> FormattedGame:
    verdict = check(to_game(game.game, options))
    findings = Findings.of(verdict, in_full=False)
    try:
        return FormattedGame(game, findings, text_of(verdict) if verdict.valid else "")
    except TooLargeToWrite as error:
        return FormattedGame(game, findings, refusal=str(error))
