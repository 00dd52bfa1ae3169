"""The characters that reading treats alike in every encoding."""

import re

BOM = "\ufeff"
UNDECODED = re.compile("[\ud800-\udfff]")


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
