from starnotation.formats.registry import FORMATS, Format, detect_format
from starnotation.notation.source import Window


def test_a_registered_header_is_detected_even_if_hole_names_follow(monkeypatch):
    row = Format("listing", "listing", "read", signature=(r"LISTING 1\n",))
    monkeypatch.setitem(FORMATS, row.name, row)
    assert detect_format(Window(["LISTING 1\nk3 m5\n"])) == ["listing"]
    assert detect_format(Window(["1. k3-m5 {\nLISTING 1\n} *"])) == ["text"]
