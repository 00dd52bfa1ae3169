"""What another program says beside its moves, made into tags."""

import json
import re
from functools import lru_cache

from starnotation.checking.tag_values import misspelt
from starnotation.notation.decode import UNDECODED
from starnotation.record import tag_names


@lru_cache(maxsize=1024)
def tag_name_for(key: str) -> str:
    """`rule_profile` gives `RuleProfile`."""
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", key))
    # A name that means something here, or nearly does, must not take on that meaning.
    has_meaning = tag_names.is_known(name) or misspelt(name) or name.lower() == "black"
    if tag_names.is_tag_name(name) and not has_meaning:
        return name
    return "Source" + re.sub(r"[^A-Za-z0-9]", "", name)


def tag_value_for(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return UNDECODED.sub("\ufffd", re.sub(r"[\r\n]+", " ", text))
