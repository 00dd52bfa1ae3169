"""Tags and other programs' files: their metadata as tags, and the tags that they lack."""

import json
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from starnotation.checking.tags import intended_tag_name
from starnotation.editing.compose import start_tags
from starnotation.problems.wording import shortened
from starnotation.record import tags as tag_names
from starnotation.rules.position import Position


@lru_cache(maxsize=1024)
def tag_name_for(key: str) -> str:
    """Return the tag name for a key, such as `RuleProfile` for `rule_profile`."""
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", key))
    # A key that resembles a standard tag gets a prefix, so that it cannot change the game.
    is_reserved = tag_names.is_known(name) or intended_tag_name(name) or name.lower() == "black"
    if tag_names.is_tag_name(name) and not is_reserved:
        return name
    return "Source" + re.sub(r"[^A-Za-z0-9]", "", name)


def player_tags(movers: Iterable[tuple[str, object]]) -> dict[str, str]:
    """Return each seat's player, given the seat and the name that go with each move.

    If a seat has several names there are no players. A number or the seat's own name is no player.
    """
    pairs = {(seat, name) for seat, name in movers if isinstance(name, str)}
    if len(dict(pairs)) < len(pairs):
        return {}
    return {
        seat: tag_value_for(name)
        for seat, name in sorted(pairs)
        if not name.isdecimal() and name.lower() not in ("", seat.lower())
    }


def other_rules(start: Position, allowed: Collection[str]) -> str:
    """Return the tags that a game from this position needs, other than these, as in a record."""
    tags = start_tags(start).items()
    return " ".join(f'[{name} "{shortened(value)}"]' for name, value in tags if name not in allowed)


def tag_value_for(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", re.sub(r"[\r\n]+", " ", text))
