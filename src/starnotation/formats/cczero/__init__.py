"""The files of CCZero and of the CCERL referee, both ways: one JSON object a line."""

from starnotation.formats.cczero.reader import read_cczero
from starnotation.formats.cczero.writer import Cczero

__all__ = ["Cczero", "read_cczero"]
