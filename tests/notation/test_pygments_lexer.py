"""The Pygments lexer `star`."""

import re
from pkgutil import resolve_name

from hypothesis import given
from pygments.token import Error

from starnotation.notation.pygments_lexer import StarLexer
from strategies import scraps
from support import ROOT


def test_each_element_has_its_type():
    text = 'Club night\n[Blue "A \\"B\\""]\n1. k3-m5!? {a\nb} (1 pass) # c\n1-0'
    tokens = [(word, str(kind)) for kind, word in StarLexer().get_tokens(text) if word.strip()]
    assert [(word, kind.removeprefix("Token.")) for word, kind in tokens] == [
        ("Club", "Text"),
        ("night", "Text"),
        ("[", "Punctuation"),
        ("Blue", "Name.Tag"),
        ('"A \\"B\\""', "Literal.String"),
        ("]", "Punctuation"),
        ("1.", "Literal.Number"),
        ("k3-m5", "Name.Function"),
        ("!?", "Operator"),
        ("{a\nb}", "Comment.Multiline"),
        ("(", "Punctuation"),
        ("1", "Text"),
        ("pass", "Name.Function"),
        (")", "Punctuation"),
        ("# c", "Comment.Single"),
        ("1-0", "Keyword"),
    ]


@given(scraps)
def test_any_text_comes_back_whole_and_without_an_error(text):
    tokens = [*StarLexer().get_tokens_unprocessed(text)]
    assert "".join(word for _, _, word in tokens) == text
    assert Error not in [kind for _, kind, _ in tokens]


def test_the_entry_point_names_it():
    settings = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    (target,) = re.findall(r'"pygments.lexers"\]\nstar = "(.*)"', settings)
    assert resolve_name(target) is StarLexer
