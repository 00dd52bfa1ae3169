"""The Lark parser for `star.lark`, and its terminals for the scanner to use."""

from functools import cache
from importlib.resources import files

from lark import Lark

_SOURCE = files("starnotation.grammar").joinpath("star.lark").read_text(encoding="utf-8")
PARSER = Lark(_SOURCE, parser="lalr", lexer="basic", start="game")


@cache
def terminal(name: str) -> str:
    """A terminal's regular expression, grouped so that it can stand inside another."""
    return f"(?:{PARSER.get_terminal(name).pattern.to_regexp()})"
