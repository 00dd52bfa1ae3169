"""Read and write the files of CCZero and the CCERL referee, which have one JSON object a line."""

from starnotation.formats.cczero.reader import read_cczero
from starnotation.formats.cczero.writer import Cczero

__all__ = ["Cczero", "read_cczero"]
