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
from starnotation.formats.rewriting.draft import Draft
from starnotation.formats.rewriting.verbatim import Verbatim, gap_after, stays_apart

_GAMES_A_BATCH = 32


class Tidied(NamedTuple):
    """`text` is the written form, or empty if the game is left as it is."""

    game: Verbatim
    findings: Findings
    text: str


Work = Callable[[list[Verbatim]], list[Tidied]]


def tidy(
    draft: Draft, map_batches: Callable[[Work, Iterator[list[Verbatim]]], Iterable[list[Tidied]]]
) -> Iterator[Tidied]:
    """Fill the draft. A valid game is left only if it would run into a broken one before it."""
    games = draft.file.games(only_of_a_record=draft.file.path != STANDARD_INPUT)
    batches = iter(lambda: list(islice(games, _GAMES_A_BATCH)), [])
    kept = ""  # the game before, if it was left as it is
    for tidied in chain.from_iterable(map_batches(partial(_tidied, draft.file.options), batches)):
        game, _, text = tidied
        gap = gap_after(kept) if kept else ""
        if text and (not kept or stays_apart(kept + gap, text)):
            draft.replace(game, gap + text + ("" if game.is_last else "\n"))
            kept = ""
            yield tidied
        else:
            draft.keep(game)
            kept = game.text
            yield tidied._replace(text="")


def _tidied(options: ReadOptions, batch: list[Verbatim]) -> list[Tidied]:
    verdicts = (check(to_game(verbatim.game, options)) for verbatim in batch)
    return [
        Tidied(game, Findings.of(verdict, in_full=False), text_of(verdict) if verdict.valid else "")
        for game, verdict in zip(batch, verdicts, strict=True)
    ]
