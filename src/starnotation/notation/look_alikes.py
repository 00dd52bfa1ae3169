"""Find the hole that was meant by a name with look-alike characters, such as `ml` for `m1`."""

from collections.abc import Iterable

from starnotation.rules import board

# Cyrillic and Greek letters come from a wrong keyboard layout, and the rest from handwriting.
_OTHER_SCRIPTS = str.maketrans("авсекмнорхуіјтαβεικνορτυχ", "abcekmhopxyijtabeikvoptux")
_FILES_LIKE = {"0": "o", "5": "s", "8": "b", "6": "b", "9": "gq", **dict.fromkeys("1li|", "li")}
_AS_RANK = str.maketrans("li|osz", "111052")


def holes_like(typed: Iterable[str]) -> tuple[str, ...] | None:
    """Return the holes that these names resemble, or None if any name resembles no hole.

    A file that could be `l` or `i` is not ambiguous, because no rank has holes on both.
    """
    holes = []
    for name in typed:
        file, rank = (name := name.lower().translate(_OTHER_SCRIPTS))[:1], name[1:]
        names = (one + rank.translate(_AS_RANK) for one in _FILES_LIKE.get(file, file))
        if not (hole := next((name for name in names if name in board.NUMBERS), None)):
            return None
        holes.append(hole)
    return tuple(holes)
