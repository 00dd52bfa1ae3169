"""Writes the grammar's terminals as a module, so that reading a game need not load Lark."""

from importlib.resources import files
from pathlib import Path

from lark import Lark

MODULE = Path("src/starnotation/notation/terminals.py")


def module_text() -> str:
    grammar = files("starnotation.grammar").joinpath("star.lark").read_text(encoding="utf-8")
    terminals = Lark(grammar, parser="lalr", start="game").grammar.compile(["game"], "*")[0]
    lines = ['"""The terminals of `star.lark` as patterns. Written by `make terminals`."""', ""]
    for terminal in sorted(terminals, key=lambda terminal: terminal.name.lstrip("_")):
        pattern = f"(?:{terminal.pattern.to_regexp()})"
        lines.append(f"{terminal.name.lstrip('_')} = {pattern!r}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    MODULE.write_text(module_text(), encoding="utf-8")
