"""What `repair` does to a file: repair its broken games, and keep the bytes of the rest."""

from collections.abc import Iterator

from starnotation.checking.check import check
from starnotation.checking.verdict import Verdict
from starnotation.editing.repair import Repair, repair_with_tags
from starnotation.editing.tidy import to_text
from starnotation.formats.reading import to_game
from starnotation.rewriting.draft import Draft
from starnotation.rewriting.raw_game import separator_before


def repair_games(draft: Draft, *, require_record: bool) -> Iterator[tuple[Verdict, Repair]]:
    """Fill the draft, and yield each game's verdict with the outcome of its repair."""
    options, before = draft.file.options, ""
    for game in draft.file.games(require_record=require_record):
        verdict = check(to_game(game.game, options))
        outcome = repair_with_tags(verdict, options.supply_tags)
        if outcome.changes:
            mended = to_text(outcome.game)
            # The game's leading prose is now a comment, which could attach to the previous game.
            text = separator_before(before, mended) + mended + ("" if game.is_last else "\n")
            before = game.byte_order_mark + game.with_same_line_endings(text)
            draft.replace(game, before)
        else:
            before = game.text
            draft.keep(game)
        yield verdict, outcome
