"""Putting each valid game of a file in the written form."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from starnotation.checking.check import check
from starnotation.checking.findings import Findings
from starnotation.editing.tidy import text_of
from starnotation.files import STANDARD_INPUT
from starnotation.formats.read_options import ReadOptions
from starnotation.formats.reading import to_game
from starnotation.notation.write import TooLargeToWrite
from starnotation.rewriting.draft import Draft
from starnotation.rewriting.verbatim import Verbatim, gap_after, stays_apart

_GAMES_A_BATCH = 32
_RUNS_TOGETHER = "tidied, it would run into the game before it, which is left as it is"


class Tidied(NamedTuple):
    """`text` is the written form. A valid game that is left as it is has a `refusal` instead."""

    game: Verbatim
    findings: Findings
    text: str = ""
    refusal: str = ""


Work = Callable[[list[Verbatim]], list[Tidied]]


def tidy(
    draft: Draft, map_batches: Callable[[Work, Iterator[list[Verbatim]]], Iterable[list[Tidied]]]
) -> Iterator[Tidied]:
    """Fill the draft, and yield what became of each game."""
    games = draft.file.games(only_of_a_record=draft.file.path != STANDARD_INPUT)
    batches = iter(lambda: list(islice(games, _GAMES_A_BATCH)), [])
    kept = ""  # the game before, if it was left as it is
    for tidied in chain.from_iterable(map_batches(partial(_tidied, draft.file.options), batches)):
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


def _tidied(options: ReadOptions, batch: list[Verbatim]) -> list[Tidied]:
    return [_tidied_game(options, game) for game in batch]


def _tidied_game(options: ReadOptions, game: Verbatim) -> Tidied:
    verdict = check(to_game(game.game, options))
    findings = Findings.of(verdict, in_full=False)
    try:
        return Tidied(game, findings, text_of(verdict) if verdict.valid else "")
    except TooLargeToWrite as error:
        return Tidied(game, findings, refusal=str(error))
