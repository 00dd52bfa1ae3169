"""Signs that a file is not a record, even though a game may stand somewhere in it.

Comparing the games that are about to be written with the games that they replace.

This is a safety net under the parser and the writer, so it looks at the raw text as well as at
what the parser made of it.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.heading import move_to_tags, player_lines
from starnotation.editing.review_notes import OWN_SCORE_NAMES, SCORE_NAMES, is_review_comment
from starnotation.editing.tidy import written_tags
from starnotation.formats.reading import ReadOptions, SplitGame, to_game
from starnotation.notation.parse import parse
from starnotation.notation.source import GameText
from starnotation.notation.split import CONTROL, why_not_text
from starnotation.paths import extension_of
from starnotation.problems.wording import shortened
from starnotation.record.game import Game
from starnotation.record.move_data import without_data
from starnotation.record.moves import WrittenMove, all_moves
from starnotation.record.tags import CHECKED_TAGS
from starnotation.spelling import fold
from starnotation.terminals import SCORE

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


_WORD = re.compile(r"\b[^\W\d_]+\b")
_IN_BRACES = re.compile(r"\{\s*([^{}]*)\}")
# The words of the notation itself, which the written form may spell in another way. A score such
# as ½ is among them, because `re` takes a fraction character for a letter.
_KEYWORD = re.compile(f"pass|draw|{SCORE}")


def first_loss(
    old: Iterable[SplitGame], new: Iterable[SplitGame], options: ReadOptions
) -> str | None:
    """What would be lost if `new` took the place of `old`, or None if nothing would be."""
    # A comment after the last game's result moves into a game that is added after it.
    moved: Counter[str] = Counter()
    number = 0
    for before, after in zip_longest(_games_only(old), _games_only(new)):
        if not before or not after:
            return "its games would not all be read back as separate games"
        old_words: Counter[str] = Counter()
        new_words: Counter[str] = Counter()
        if before.source.text.strip() != after.source.text.strip():
            was, now = (check(to_game(game, options)) for game in (before, after))
            _follow_players_into_tags(was, now)
            if damage := _damage(was, now):
                return f"game {before.source.number} would {damage}"
            old_words, new_words = _words_to_keep(was), _all_words(now.game)
        if moved - (new_words - old_words):
            break
        moved, number = old_words - new_words, before.source.number or 0
    return f'game {number} would lose "{shortened(next(iter(moved)))}"' if moved else None


def _games_only(games: Iterable[SplitGame]) -> Iterator[SplitGame]:
    """Leave out the placeholder for a file that has no game."""
    return (game for game in games if game.source.number)


def _follow_players_into_tags(was: Verdict, now: Verdict) -> None:
    """A line of prose such as `Blue: Ann` is not lost if it has become that tag."""
    tags = now.game.tags.items()
    move_to_tags(was.game, [line for line in player_lines(was) if line.players.items() <= tags])


def _damage(was: Verdict, now: Verdict) -> str | None:
    """Say what the new game has lost, apart from words, or return None.

    If the old game was invalid, its moves and checked tags are not compared: a repair changes them.
    """
    if was.valid and (error := now.first_error):
        return f"become invalid: {error.message}"
    if was.valid:
        tags = written_tags(was)
    else:
        tags = [tag for tag in was.game.tag_list if tag.name not in CHECKED_TAGS]
    kept = {(tag.name, tag.value) for tag in now.game.tag_list}
    if was.valid:
        kept |= {(tag.name, tag.value) for tag in written_tags(now)}
    if lost := [tag.name for tag in tags if (tag.name, tag.value) not in kept]:
        return f"lose its tag {shortened(lost[0])}"
    if was.valid and (_tree(was.line), was.outcome) != (_tree(now.line), now.outcome):
        return "lose a move, a mark, a variation or its result"
    return None


def _tree(line: PlayedLine) -> tuple[object, ...]:
    variations = {at: [*map(_tree, others)] for at, others in line.variations.items() if others}
    return line.routes, [move.mark for move in line.written], variations


def _words_to_keep(verdict: Verdict) -> Counter[str]:
    game = verdict.game
    if verdict.valid:
        respelled = " ".join(tag.value for tag in game.tag_list if tag.name in CHECKED_TAGS)
        return _all_words(game) - _words(respelled)
    # Require only the comments of an invalid game. A repair replaces mistyped moves, which can look
    # like words, and removes the comments that `review` wrote.
    in_braces = _without_review(_IN_BRACES.findall(game.source.text))
    return _comment_tokens(_without_review(_comments(game))) + _words(" ".join(in_braces))


def _without_review(comments: list[str]) -> list[str]:
    others = (one for one in comments if not is_review_comment(one))
    return without_data(others, [*SCORE_NAMES, *OWN_SCORE_NAMES.values()])


def _all_words(game: Game) -> Counter[str]:
    return _comment_tokens(_comments(game)) + _words(game.source.text)


def _words(text: str) -> Counter[str]:
    words = _WORD.findall(fold(text).lower())
    return Counter(word for word in words if not _KEYWORD.fullmatch(word))


def _comment_tokens(comments: list[str]) -> Counter[str]:
    """Count the tokens between white space, so that numbers and punctuation are compared too."""
    return Counter(" ".join(comments).split())


def _comments(game: Game) -> list[str]:
    return [
        *game.comments,
        *(one for move in all_moves(game.moves) for one in _comments_of(move)),
        *game.closing_comments,
    ]


def _comments_of(move: WrittenMove) -> list[str]:
    return move.comments + [one for other in move.variations for one in other.comments]
