"""What `fmt` and `repair` do, for text that an editor holds. No file is read or written."""

import io
from collections.abc import Iterator
from contextlib import closing

from starnotation.editing.repair import Repair
from starnotation.editing.tidy import to_text
from starnotation.files.decode import UNDECODED
from starnotation.files.paths import STANDARD_INPUT
from starnotation.formats.read_options import ReadOptions
from starnotation.notation.source import GameText
from starnotation.notation.split import games_in
from starnotation.rewriting.draft import Draft
from starnotation.rewriting.format_file import format_games
from starnotation.rewriting.raw_game import RawGame, separator_before
from starnotation.rewriting.read_back import first_loss
from starnotation.rewriting.record_file import RecordFile, Refused


class _RecordText(RecordFile):
    def __init__(self, text: str) -> None:
        super().__init__(STANDARD_INPUT, ReadOptions())
        self._text = text

    def games(self, *, require_record: bool = True) -> Iterator[RawGame]:
        return self._games_in(io.BytesIO(self._text.encode()), require_record)


def formatted_text(text: str) -> str:
    """Return what `starnote fmt -` prints for this text. Raises `Refused`."""
    if UNDECODED.search(text):
        raise Refused("it has a character that is not valid Unicode")
    draft = Draft(_RecordText(text), keep_encoding=False, with_diff=False, in_memory=True)
    with closing(draft):
        try:
            for _ in format_games(draft, map):
                pass
        except OSError as error:  # the text is in another format
            raise Refused(str(error)) from None
        draft.require_nothing_lost()
        return b"".join(draft.new).decode() if draft.is_changed else text


def repaired_text(before: str, game: GameText, outcome: Repair, *, is_last: bool) -> str:
    """Return the replacement for a game that follows the text `before`. Raises `Refused`."""
    mended = to_text(outcome.game)
    if loss := first_loss([game], games_in(mended), ReadOptions()):
        raise Refused(loss)
    return separator_before(before, mended) + mended + ("" if is_last else "\n")
