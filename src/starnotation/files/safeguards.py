"""The reasons not to rewrite a file: it is no record, or the new text would lose something.

A *record* is a file in which some game has a tag or a legal route. Other kinds of file can quote a
whole game, so their names and their first bytes count against them too.

The comparison of the old games with the new is a safety net under the parser and the writer. It
therefore looks at the typed text as well as at what the parser made of it.
"""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable
from itertools import chain, zip_longest

from starnotation.checking.check import check
from starnotation.checking.replay import PlayedLine
from starnotation.checking.verdict import Verdict
from starnotation.editing.review_notes import authors_comments
from starnotation.editing.stripping import comment_lists
from starnotation.editing.tidy import written_tags
from starnotation.formats.reading import ReadOptions, Segment, to_game, to_games
from starnotation.notation.split import CONTROL, why_not_text
from starnotation.paths import extension_of
from starnotation.problems.problem import UsageError
from starnotation.problems.wording import shortened
from starnotation.record.game import Game
from starnotation.record.moves import all_moves
from starnotation.record.tags import CHECKED_TAGS
from starnotation.spelling import fold
from starnotation.terminals import SCORE


class Refused(UsageError):
    """The file was not rewritten. The message says why."""


def refuse(reason: str | bool | None) -> None:
    """Raise `Refused` if there is a reason."""
    if reason:
        raise Refused(reason)


# Is it a record?

_OTHER_EXTENSION = re.compile(
    r"""\.(?:
      md|markdown|mdx|rst|adoc|asciidoc|org|tex|bib|rtf|docx?|odt|pdf|epub  # documents
    | eml|mbox|ipynb|srt|vtt|po
    | x?html|htm|xml|svg|s?css|vue|jsx|tsx|php  # pages
    | ini|cfg|conf|config|toml|ya?ml|properties|env|lock|plist|reg|desktop|service  # settings
    | json|jsonl|ndjson
    | py[ix]?|pxd|m?js|ts|c|h|cc|cpp|hpp|cs|java|kt|scala|go|rs|rb|pl|lua|r|jl|hs|swift  # programs
    | sh|bash|zsh|fish|bat|cmd|ps1|sql|mk|cmake|lark|patch|diff|ambr
    | tar|tgz|zip|bz2|xz|zst|7z|rar|jar|whl  # archives
    | png|jpe?g|gif|webp|bmp|ico  # pictures
    | exe|dll|so|o|a|bin|pyc|db|sqlite|parquet|np[yz]|pkl|xlsx?|ods  # binary files
    | pgn|sgf|pdn  # the records of other games
    )""",
    re.VERBOSE,
)
_BACKUP_SUFFIX = re.compile(r"(?i)(?:~|\.(?:bak|old|orig|[0-9]+))+$")
_OTHER_START = re.compile(
    r"""
      \s*<(?:[!?]|[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>)  # HTML or XML
    | \#!\s*/  # a script
    | ---\n[\w-]+: | \s*\\(?:documentclass|begin)\b  # Markdown's front matter, or TeX
    | diff[ ]--git[ ] | ---[ ].*\n\+\+\+[ ].*\n@@[ ]  # a patch
    | (?:\s*[\#;].*\n)* \s*\[[\w .-]+(?:"[^"\n]*")?\]\s*\n \s*[\w.-]+[ ]*=[^>]  # settings
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(r"</[A-Za-z][\w:-]*>|```|\]\(https?:")
_TAG_OR_COMMENT = re.compile(
    r'\[[\w.-]+ *".*"\s*\]|\{[^{}\\]*(?:\\[\s\S][^{}\\]*)*\}|#(?![0-9])[^\r\n]*'
)
_TAG_IN_BRACKETS = re.compile(r'\[\s*[\w.-]+\s*["“„«]')
# A slip in the first move leaves no move to replay, so these count as legal routes too.
_FIRST_ROUND = re.compile(
    r"""
      ^[ \t"]*1[.);,\t][ \t"]*(?:[jlnp]4|[kmo]3|[ln]2|m1)  # round 1, with one of Blue's pieces
    | \b(?:[jlnp]14|[kmo]15)-[i-q]13\b  # a first move of Coral's
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def shows_a_record(segments: Iterable[Segment], options: ReadOptions) -> bool:
    """Whether some game has a legal route, or a tag of its own in brackets.

    Prose, `*` and `pass` show nothing, since program text has them. Nor does `Date: 3 May`.
    """
    for game in to_games(segments, ReadOptions()):
        typed = fold(game.source.text)
        has_tag = game.tag_list and _TAG_IN_BRACKETS.search(typed)
        has_legal_route = any(check(to_game(game, options)).line.routes)
        if has_tag or has_legal_route or _FIRST_ROUND.search(_TAG_OR_COMMENT.sub("", typed)):
            return True
    return False


def by_name(path: str) -> str | None:
    """Say why this file name is not that of a record. A link's target is checked too."""
    for name in (path, os.path.realpath(path)):
        ending = extension_of(_BACKUP_SUFFIX.sub("", name))
        if _OTHER_EXTENSION.fullmatch(ending):
            return f"a name that ends in {ending} is that of another kind of file"
    return None


def by_start(head: str) -> str | None:
    """Say why a file that starts with this text is not a record."""
    if _OTHER_START.match(head.lstrip("\n")):
        return "it starts like markup, a script, a patch or a settings file"
    return why_not_text(head)


def by_text(text: str) -> str | None:
    """Say why this text is no part of a record. Its tags and comments may hold anything."""
    if not CONTROL.search(text) and not any(sign in text for sign in ("</", "```", "](")):
        return None
    outside = _TAG_OR_COMMENT.sub("", text)
    if CONTROL.search(outside):
        return "it holds binary data"
    found = _MARKUP.search(outside)
    return f"it holds markup, such as {found[0]}" if found else None


# Would anything be lost?

_WORD = re.compile(r"\b[^\W\d_]+\b")
_IN_BRACES = re.compile(r"\{\s*([^{}]*)\}")
# The words of the notation itself, which the written form may spell in another way. A score such
# as ½ is among them, because `re` takes a fraction character for a letter.
_KEYWORD = re.compile(f"pass|draw|{SCORE}")
# A review keeps the author's scores under other names, which its removal changes back.
_SET_ASIDE = re.compile(r"(?<=\[%)(?:own-)+")


def first_loss(
    old: Iterable[Segment],
    new: Iterable[Segment],
    options: ReadOptions,
    mended: Container[int] = (),
) -> str | None:
    """What would be lost or changed if `new` took the place of `old`; None if nothing.

    Every game must keep its verdict, except for the `mended` ones, which must become valid.
    """
    pairs = zip_longest(to_games(old, options), to_games(new, options))
    for number, (before, after) in enumerate(pairs, 1):
        if not before or not after:
            return "its games would not all be read back as separate games"
        if before.source.text == after.source.text and not before.problems + after.problems:
            continue  # only loose or broken text can be read in more than one way
        compare = _loss_in_repair if number in mended else _loss
        loss = compare(check(before), check(after))
        if loss:
            return f"game {before.source.number} would {loss}"
    return None


def _loss(was: Verdict, now: Verdict) -> str | None:
    old_error, new_error = was.first_error, now.first_error
    if new_error and not old_error:
        return f"become invalid: {new_error.message}"
    if old_error and not (new_error and new_error.code == old_error.code):
        return "get another verdict"
    for old_tag, new_tag in zip_longest(written_tags(was), written_tags(now)):
        if old_tag != new_tag:
            return f"lose its tag {shortened(old_tag.name)}" if old_tag else "gain a tag"
    if _play(was) != _play(now):
        return "lose a move, a mark, a variation or its result"
    # Tags can be spelt in many ways, and have been compared.
    old, new = was.game, now.game
    tag_lines = {tag.span.line for tag in old.tag_list}
    lines = enumerate(old.source.text.split("\n"), old.source.line)
    typed = " ".join(line for number, line in lines if number not in tag_lines)
    loss = _lost_words(_comments(old), typed, new)
    if loss:
        return loss
    if (old.comments, old.closing_comments) != (new.comments, new.closing_comments):
        return "have other comments before or after its moves"
    return None


def _loss_in_repair(was: Verdict, now: Verdict) -> str | None:
    """A repair changes moves and the tags that are checked, and takes off a review."""
    error = now.first_error
    if error:
        return f"stay invalid: {error.message}"
    for name, value in was.game.tags.items():
        if name not in CHECKED_TAGS and now.game.tags.get(name) != value:
            return f"lose its tag {shortened(name)}"
    # The parser may have stopped before some of the comments.
    in_braces = authors_comments(_IN_BRACES.findall(was.game.source.text))
    return _lost_words(authors_comments(_comments(was.game)), " ".join(in_braces), now.game)


def _play(verdict: Verdict) -> object:
    marks = [move.mark for move in all_moves(verdict.game.moves)]
    return _tree(verdict.line), marks, verdict.outcome


def _tree(line: PlayedLine) -> object:
    variations = {at: [*map(_tree, others)] for at, others in line.variations.items() if others}
    return line.routes, variations


def _comments(game: Game) -> list[str]:
    return [*chain.from_iterable(comment_lists(game))]


def _lost_words(comments: list[str], typed: str, new: Game) -> str | None:
    """Name a part of the comments, or a word of the typed text, that the new game lacks."""
    lost = _parts(comments) - _parts(_comments(new)) or _words(typed) - _words(new.source.text)
    return f'lose "{shortened(next(iter(lost)))}"' if lost else None


def _parts(comments: list[str]) -> Counter[str]:
    """Count the parts between white space, so that numbers and punctuation are compared too."""
    return Counter(_SET_ASIDE.sub("", " ".join(comments)).split())


def _words(text: str) -> Counter[str]:
    words = _WORD.findall(fold(_SET_ASIDE.sub("", text)).lower())
    return Counter(word for word in words if not _KEYWORD.fullmatch(word))
