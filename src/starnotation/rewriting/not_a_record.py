"""Signs that a file is not a record, even though a game may stand somewhere in it."""

import os
import re

from starnotation.files.paths import extension_of
from starnotation.notation.parse import parse
from starnotation.notation.source import GameText
from starnotation.notation.split import CONTROL, why_not_text

_EXTENSIONS_BY_KIND = {
    "a document": "md markdown mdx rst adoc asciidoc org tex bib rtf doc docx odt pdf epub eml "
    "mbox ipynb srt vtt po",
    "a page": "html htm xhtml xml svg css scss vue jsx tsx php",
    "a settings file": "ini cfg conf config toml yaml yml properties env lock plist reg desktop "
    "service json jsonl ndjson",
    "program text": "py pyi pyx pxd js mjs ts c h cc cpp hpp cs java kt scala go rs rb pl lua r "
    "jl hs swift sh bash zsh fish bat cmd ps1 sql mk cmake lark patch diff ambr",
    "an archive": "tar tgz zip bz2 xz zst 7z rar jar whl",
    "a picture": "png jpg jpeg gif webp bmp ico",
    "a binary file": "exe dll so o a bin pyc db sqlite parquet npy npz pkl xls xlsx ods",
    "another game's record": "pgn sgf pdn",
}
_KIND_BY_EXTENSION = {
    f".{end}": kind for kind, ends in _EXTENSIONS_BY_KIND.items() for end in ends.split()
}
_BACKUP_SUFFIX = re.compile(r"(?i)(?:~|\.(?:bak|old|orig|[0-9]+))+$")

_FILE_STARTS = (
    (re.compile(r"\s*<(?:[!?]|[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>)"), "it is markup, such as HTML"),
    (re.compile(r"#!\s*/"), "it is a script"),
    (re.compile(r"---\r?\n[\w-]+:|\s*\\(?:documentclass|begin)\b"), "it is a document in markup"),
    (re.compile(r"diff --git |--- .*\n\+\+\+ .*\n@@ "), "it is a patch"),
    (
        re.compile(r'(?:\s*[#;].*\n)*\s*\[[\w .-]+(?:"[^"\n]*")?\]\s*\n\s*[\w.-]+ *=[^>]'),
        "it is a settings file",
    ),
)
_MARKUP = re.compile(r"</[A-Za-z][\w:-]*>|```|\]\(https?:")
_TAG_OR_COMMENT = re.compile(
    r'\[[\w.-]+ *".*"\s*\]|\{[^{}\\]*(?:\\[\s\S][^{}\\]*)*\}|#(?![0-9])[^\r\n]*'
)
_ROUTE = re.compile(r"(?i)\b[a-z][0-9]+ ?-+>? ?[a-z][0-9]")


def by_name(path: str) -> str | None:
    """Say why this file name is not that of a record. A link's target is checked too."""
    for ending in (
        extension_of(_BACKUP_SUFFIX.sub("", name)) for name in (path, os.path.realpath(path))
    ):
        if kind := _KIND_BY_EXTENSION.get(ending):
            return f"a name that ends in {ending} is that of {kind}"
    return None


def by_start(head: str) -> str | None:
    """Say why a file that starts with this text is not a record."""
    signs = (reason for pattern, reason in _FILE_STARTS if pattern.match(head))
    return why_not_text(head) or next(signs, None)


def by_text(text: str) -> str | None:
    """Say why this text is not part of a record: it has binary data or markup.

    Tags and comments are ignored, because they may hold anything.
    """
    if not CONTROL.search(text) and not any(sign in text for sign in ("</", "```", "](")):
        return None
    outside = _TAG_OR_COMMENT.sub("", text)
    if CONTROL.search(outside):
        return "it holds binary data"
    found = _MARKUP.search(outside)
    return f"it holds markup, such as {found[0]}" if found else None


def has_tag_or_move(text: GameText) -> bool:
    game = parse(text)
    if game.tags or game.moves:
        return True
    # A typo can stop the parser before the first move.
    return not game.whole and bool(_ROUTE.search(text.source.text) or not text.source.text)
