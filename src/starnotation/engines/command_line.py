"""Splitting an engine's command into its program and arguments."""

import os
import re
import shlex
import sys

_ESCAPE = r'\\[\\"]|\\(?![\\"])'
# An apostrophe quotes only a whole word, since a path such as C:\Users\O'Neil may hold one.
_WINDOWS_WORD = re.compile(
    rf"""
      '(?P<literal>[^']*)'(?!\S)
    | (?P<plain>(?: {_ESCAPE} | "(?:{_ESCAPE}|[^"\\])*" | [^\s"\\] )+)
    | "
    """,
    re.VERBOSE,
)


def split_command(command: str) -> list[str]:
    """Split by this system's rules of quoting. Raises `ValueError` if there is no program."""
    words = split_for_windows(command) if sys.platform == "win32" else shlex.split(command)
    if not words:
        raise ValueError("the command is empty")
    return words


def split_for_windows(command: str) -> list[str]:
    """As on any Windows command line, a backslash is special only before a double quote."""
    words = []
    for word in _WINDOWS_WORD.finditer(command):
        if word["literal"] is not None:
            words.append(word["literal"])
        elif word["plain"]:
            words.append(re.sub(r'(\\*)"', _unescape_quote, word["plain"]))
        else:
            raise ValueError("no closing quotation")
    if words:
        # cmd.exe, which runs batch files, would read the slash of ./engine.bat as an option.
        words[0] = os.path.expanduser(words[0]).replace("/", "\\")
    return words


def _unescape_quote(found: re.Match[str]) -> str:
    backslashes, is_escaped = divmod(len(found[1]), 2)
    return "\\" * backslashes + '"' * is_escaped


def program_name(command: str) -> str | None:
    """The file name of the command's program; None if the command cannot be split."""
    try:
        return os.path.basename(split_command(command)[0])
    except ValueError:
        return None
