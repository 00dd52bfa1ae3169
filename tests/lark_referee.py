"""What Lark and the product's parser each make of a text, in a form that can be compared."""

from lark import Token, UnexpectedInput

from starnotation import spelling
from starnotation.notation.split import games_in
from starnotation.spelling import read_comment


def by_lark(lark, text):
    """The tags, opening comments, moves, result and closing comments; None if Lark refuses."""
    try:
        tree = lark.parse(text)
    except UnexpectedInput:
        return None
    tags, opening, moves, result, closing = [], [], [], None, []
    for child in tree.children:
        if not isinstance(child, Token):
            moves.append(_move_in_tree(child))
        elif child.type == "TAG":
            name, value = spelling.tag_in(child)
            tags.append((name.lower(), value, child.line, child.column))
        elif child.type == "RESULT":
            result = spelling.written_result(child)
        else:
            (closing if result else opening).append(_comment(child))
    return _as_a_line(opening, moves), tags, result, closing


def _comment(token):
    return read_comment(token[1:-1]) if token.type == "COMMENT" else token[1:].strip()


def _move_in_tree(tree):
    move = {"before": [], "round": None, "mark": None, "comments": [], "variations": []}
    for child in tree.children:
        if not isinstance(child, Token):
            inside = child.children[1:-1]
            opening = [_comment(one) for one in inside if isinstance(one, Token)]
            moves = [_move_in_tree(one) for one in inside if not isinstance(one, Token)]
            move["variations"].append(_as_a_line(opening, moves))
        elif child.type in ("ROUND", "BARE_ROUND"):
            move["round"] = spelling.round_number(child)
        elif child.type in ("ROUTE", "PASS"):
            move["route"] = spelling.holes_in(child)
            move["span"] = child.line, child.column, len(child)
        elif child.type == "MARK":
            move["mark"] = spelling.written_mark(str(child))
        else:
            move["comments" if "route" in move else "before"].append(_comment(child))
    return move


def _as_a_line(opening, moves):
    """A comment between a round number and its move belongs to the move before."""
    comments = opening
    for move in moves:
        comments += move.pop("before")
        comments = move["comments"]
    return opening, moves


def by_the_reader(text):
    """The same as `by_lark`. It is `...` for a text that is not one game, or that has prose."""
    game, *others = games_in(text)
    codes = {problem.code for problem in game.problems}
    if others or codes & {"loose-text", "no-game"} or game.source.text != text:
        return ...
    return None if codes else in_game(game)


def in_game(game):
    tags = [(tag.name.lower(), tag.value, tag.span.line, tag.span.column) for tag in game.tag_list]
    return _line_in_game(game), tags, game.result, list(game.closing_comments)


def _line_in_game(line):
    return list(line.comments), [
        {
            "round": None if move.round is None else (move.round, move.opens_round),
            "route": move.route,
            "span": tuple(move.span),
            "mark": move.mark,
            "comments": list(move.comments),
            "variations": [_line_in_game(variation) for variation in move.variations],
        }
        for move in line.moves
    ]
