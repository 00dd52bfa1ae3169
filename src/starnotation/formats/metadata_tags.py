"""Turn the metadata in another program's files into tags."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from starnotation.checking.tags import intended_tag_name
from starnotation.record import tags as tag_names

_MAX_OBJECTS_TRIED = 16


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
        if not re.fullmatch(f"(?i)[0-9]*|{seat}", name)
    }


def tags_from_siblings(before: str, after: str, key: str) -> dict[str, str]:
    """Return the other members of a JSON object as tags.

    The value of its member `key` starts where the texts `before` and `after` meet.
    """
    starts = [found.start() for found in re.finditer("{", before)]
    for start in reversed(starts[-_MAX_OBJECTS_TRIED:]):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(before[start:] + after)
            if start + end > len(before):
                kept = (
                    (name, one) for name, one in value.items() if name != key and one is not None
                )
                return {tag_name_for(name): tag_value_for(one) for name, one in kept}
    return {}


def tag_value_for(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", re.sub(r"[\r\n]+", " ", text))
