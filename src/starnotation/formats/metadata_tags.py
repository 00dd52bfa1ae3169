"""What another program says beside its moves, made into tags."""

import json
import re
from contextlib import suppress
from functools import lru_cache

from starnotation.checking.tag_values import intended_tag_name
from starnotation.files.decode import UNDECODED
from starnotation.record import tag_names

_MOST_OBJECTS_TRIED = 16


@lru_cache(maxsize=1024)
def tag_name_for(key: str) -> str:
    """`rule_profile` gives `RuleProfile`."""
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", key))
    # A name that means something here, or nearly does, must not take on that meaning.
    has_meaning = tag_names.is_known(name) or intended_tag_name(name) or name.lower() == "black"
    if tag_names.is_tag_name(name) and not has_meaning:
        return name
    return "Source" + re.sub(r"[^A-Za-z0-9]", "", name)


def tags_from_siblings(before: str, after: str, key: str) -> dict[str, str]:
    """From the JSON object whose `key` stands where `before` and `after` meet: its other values."""
    starts = [found.start() for found in re.finditer("{", before)]
    for start in reversed(starts[-_MOST_OBJECTS_TRIED:]):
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
    return UNDECODED.sub("\ufffd", re.sub(r"[\r\n]+", " ", text))
