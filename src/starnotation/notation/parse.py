"""One game's text to a record, with the problems that are met on the way."""

from starnotation.notation import errors, fields, lenient
from starnotation.notation.lexer import Lexer
from starnotation.notation.parser import Parser
from starnotation.notation.source import GameText, Places
from starnotation.problems.problem import NOWHERE
from starnotation.record.game import Game
from starnotation.spelling import written_result


def parse(text: GameText) -> Game:
    """The record, as far as it can be read."""
    if text.strict is None:
        return Game(source=text.source, problems=list(text.problems), whole=False)
    # The caller may change the game, so a second caller gets a new one.
    game, text.game = text.game, None
    if game is None or game.source is not text.source:
        game = _parse_strict(text, text.strict)
    game.problems += text.problems
    return game


def _parse_strict(text: GameText, strict: str) -> Game:
    typed, places = text.source.text, Places(text.source)
    parser = Parser(Lexer(strict), 0, text.source, text.originals)
    problems = []
    for start, end in text.prose:
        parser.read(start)
        parser.add_prose(lenient.as_comment(typed[start:end]))
        problems.append(lenient.warning(typed, places, start, end))
    parser.read(len(strict))
    game = parser.game()
    game.problems, game.whole = problems, parser.is_complete and not text.is_cut_short
    if parser.has_failed or not (parser.is_complete or text.is_cut_short):
        error = errors.explain(strict, parser.offset)
        problems.append(error.problem(typed, places))
    if text.prose:
        fields.read_fields(game, text)
    if not game.whole:  # the parser may not have reached the result that the scanner found
        game.result = text.result and written_result(typed[slice(*text.result)])
        game.result_span = places.span(*text.result) if text.result else NOWHERE
    return game
