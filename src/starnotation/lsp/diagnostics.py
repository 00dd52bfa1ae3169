"""A document's problems, as the editor shows them."""

from lsprotocol import types

from starnotation.lsp.columns import parser_text
from starnotation.lsp.document import Document
from starnotation.lsp.section import Section
from starnotation.notation.split import games_in
from starnotation.problems.problem import Problem, advice_for
from starnotation.problems.wording import counted, one_line

# Every keystroke sends the whole list again, and a typed archive has dozens of warnings a game.
MAX_WARNINGS = 200
_SOURCE = "starnote"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostics(document: Document) -> list[types.Diagnostic]:
    """Return every error, and the warnings of the games nearest to the last edit."""
    sections = document.sections
    if not any(section.games for section in sections):
        text = parser_text(document.lines)
        problems = games_in(text)[0].problems if text.strip() else []
        return [diagnostic(sections[0], problem) for problem in problems]
    edited = sections[document.section_index_at(document.last_edited_line)].first_line
    troubled = [section for section in sections if section.problem_count]
    shown: list[types.Diagnostic] = []
    room, hidden = MAX_WARNINGS, 0
    for section in sorted(troubled, key=lambda section: abs(section.first_line - edited)):
        problems = section.errors
        warnings = section.problem_count - len(problems)
        if room > 0:
            room -= warnings
            problems = [problem for game in section.games for problem in game.verdict.problems]
        else:
            hidden += warnings
        shown += [diagnostic(section, problem) for problem in problems]
    shown.sort(key=lambda one: (one.range.start.line, one.range.start.character))
    return [*shown, _note_about(hidden)] if hidden else shown


def diagnostic(section: Section, problem: Problem) -> types.Diagnostic:
    return types.Diagnostic(
        section.range(problem.span),
        "\n".join(map(one_line, [problem.message, *advice_for(problem)])),
        _SEVERITIES[problem.severity],
        problem.code,
        source=_SOURCE,
    )


def _note_about(hidden: int) -> types.Diagnostic:
    start = types.Position(0, 0)
    message = (
        f"not shown: {counted(hidden, 'warning')} in games far from the last edit; "
        "starnote validate lists them all"
    )
    severity = types.DiagnosticSeverity.Information
    return types.Diagnostic(types.Range(start, start), message, severity, source=_SOURCE)
