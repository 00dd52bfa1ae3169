"""One game's text to a record: by the quick reader if it takes the text, else by Lark."""

from starnotation.notation.quick import Reader
from starnotation.notation.source import GameText
from starnotation.record.game import Game


def parse(text: GameText) -> Game:
    """The record, as far as it can be read, with the problems met on the way."""
    if text.regular is None:
        return Game(source=text.source, problems=list(text.problems), whole=False)
    # The game is the caller's to change, so a second caller reads it again.
    game, text.game = text.game or _read_quickly(text), None
    if game:
        game.problems += text.problems
        return game
    from starnotation.notation.lark_reader import read_by_grammar

    return read_by_grammar(text)


def _read_quickly(text: GameText) -> Game | None:
    source = text.source
    if text.regular != source.text or text.is_cut_short:
        return None
    reader = Reader(source.text, 0, len(source.text))
    is_read = reader.read(source.line, source.column)
    return reader.game(source) if is_read and not source.text[reader.offset :].strip() else None
