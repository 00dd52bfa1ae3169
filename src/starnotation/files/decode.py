"""The characters that reading treats alike in every encoding."""

BOM = "\ufeff"


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
