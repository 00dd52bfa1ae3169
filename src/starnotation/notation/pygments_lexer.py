"""The Pygments lexer `star`, which `pyproject.toml` registers by entry point."""

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from starnotation.terminals import BLANK, TAG, TAG_NAME, TAG_VALUE, TOKENS

_TAG_PARTS = rf"(?={TAG})(\[{BLANK}*)({TAG_NAME})({BLANK}*)({TAG_VALUE})({BLANK}*\])"
_TYPES = {
    "ROUTE": Name.Function,
    "PASS": Name.Function,
    "MARK": Operator,
    "ROUND": Number,
    "BARE_ROUND": Number,
    "RESULT": Keyword,
    "COMMENT": Comment.Multiline,
    "LINE_COMMENT": Comment.Single,
    "OPEN": Punctuation,
    "CLOSE": Punctuation,
    "SPACE": Text.Whitespace,
}


class StarLexer(RegexLexer):
    """Star Notation, for records of star halma (Chinese checkers)."""

    name = "Star Notation"
    aliases = ("star", "starnotation")
    filenames = ("*.star",)
    flags = re.UNICODE
    tokens: ClassVar[dict[str, Any]] = {
        "root": [
            (_TAG_PARTS, bygroups(Punctuation, Name.Tag, Text.Whitespace, String, Punctuation)),
            *((pattern, _TYPES.get(name, Text)) for name, pattern in TOKENS.items()),
            # Anything else may be prose. It is not an error, which would fail a Sphinx build.
            (r"\w+|.", Text),
        ]
    }
