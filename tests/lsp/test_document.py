"""An edited document must have the games that reading it afresh gives, and keep the others."""

import os
import random

import pytest
from lsprotocol import types

from starnotation import check, read_games
from starnotation.lsp import document as document_module
from starnotation.lsp.display import diagnostics
from starnotation.lsp.document import Document
from strategies import SCRAPS
from support import OPENING, written

GAMES = [
    f'[Event "Cup"]\n\n{OPENING}*\n\n',
    OPENING,
    f"Club night\n{OPENING}{{done}}\n",
    '[Event "A"]\n[Event "B"]\n\n',
    '"1","k3-m5","o15-m13 {a\nb}"\r\n"*"\r\n',
    "k3-m5 * ",
]


def opened(text):
    return Document("", text, "utf-32")


def edit(document, first, last, text):
    document.replace(types.Range(types.Position(*first), types.Position(*last)), text)


def shown(document):
    return [
        (one.code, one.range.start.line + 1, one.range.end.line + 1, one.message.split("\n")[0])
        for one in diagnostics(document)
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("STARNOTATION_SEEDS", 20))))
def test_random_edits_give_the_problems_that_validate_finds(seed):
    rng = random.Random(seed)
    document = opened("".join(rng.choices(GAMES, k=8)))
    for _ in range(25):
        line = rng.randrange(len(document.lines))
        start = line, rng.choice([0, 99, rng.randrange(20)])
        end = rng.choice([start, start, (line, start[1] + 1), (line + rng.randrange(4), 0)])
        edit(document, start, end, rng.choice(["", "{", "}", '"', *GAMES, *SCRAPS]))
        path = written("games.star", "".join(document.lines))
        verdicts = [*map(check, read_games(path, format="text"))]
        found = [problem for verdict in verdicts for problem in verdict.problems]
        assert [one[:3] for one in shown(document)] == [(p.code, p.line, p.end_line) for p in found]
        assert shown(document) == shown(opened("".join(document.lines)))
        assert sum(len(one.verdicts) for one in document.sections) == len(verdicts)


def test_a_brace_closes_a_comment_that_opened_many_games_before():
    document = opened("1. k3-m5 {\n" + OPENING * 10)
    assert [one[0] for one in shown(document)] == ["unclosed-comment"]
    edit(document, (19, 0), (21, 0), "}")
    assert (shown(document), len(document.sections)) == ([], 1)


def test_only_the_games_near_an_edit_are_checked_again(monkeypatch):
    document, checked = opened(GAMES[0] * 100), []
    assert shown(document) == []
    monkeypatch.setattr(document_module, "check", lambda game: checked.append(game) or check(game))
    edit(document, (302, 3), (302, 8), "\nk3-l4")
    assert [one[:2] for one in shown(document)] == [("occupied", 304)]
    assert [game.source.line for game in checked] == [289, 295, 301, 308]
    document.replace(None, "\n" + "".join(document.lines))
    assert [one[:2] for one in shown(document)] == [("occupied", 305)]
    assert len(checked) == 6
