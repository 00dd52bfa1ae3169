"""The writer that the registry lists for the notation itself."""

from starnotation.checking.verdict import Verdict
from starnotation.editing.tidy import to_text
from starnotation.formats.export import ExportOptions, Part, Writer


class Text(Writer):
    between, can_be_appended = "\n", True

    @staticmethod
    def part(verdict: Verdict, options: ExportOptions) -> Part:
        return Part(to_text(verdict))
