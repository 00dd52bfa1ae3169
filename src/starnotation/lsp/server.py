"""The language server: it keeps the open documents, and answers the protocol's methods."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from starnotation.files.safeguards import Refused
from starnotation.lsp import display, edits
from starnotation.lsp.display import LEGEND, Colouring
from starnotation.lsp.document import Document
from starnotation.problems.wording import one_line
from starnotation.version import __version__

_QUICK_FIX = types.CodeActionKind.QuickFix


class _Protocol(LanguageServerProtocol):
    """Leaves edits to `Document`.

    pygls copies the whole text on every edit, and treats characters such as U+2028 as line ends.
    """

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Iterator[Any]:
        yield _change, (params,), None


_server = LanguageServer("starnote", __version__, protocol_cls=_Protocol)
_feature = _server.feature
_documents: dict[str, Document] = {}
# The editor's initialization options, and whether it has asked to shut down.
_session: dict[str, object] = {}


def serve(stdin: BinaryIO, stdout: BinaryIO) -> bool:
    """Answer an editor until it leaves. Returns whether it asked to shut down first."""
    _server.start_io(stdin, stdout)
    return "shutdown" in _session


def _document(params: Any) -> Document:
    uri = params.text_document.uri
    if uri not in _documents:
        raise JsonRpcInvalidParams(f"{uri} is not open")
    return _documents[uri]


def _supports(capability: str) -> Any:
    """Look up a dotted name in what the editor can do. None if any part is absent."""
    found = _server.client_capabilities.text_document
    for name in capability.split("."):
        found = found and getattr(found, name)
    return found


def _publish(item: Any, problems: list[types.Diagnostic]) -> None:
    params = types.PublishDiagnosticsParams(item.uri, problems, getattr(item, "version", None))
    _server.text_document_publish_diagnostics(params)


@_feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    # The protocol has no capability that says whether an editor can show an image.
    if isinstance(params.initialization_options, dict):
        _session["pictures"] = params.initialization_options.get("pictures")


@_feature(types.SHUTDOWN)
def _shut_down(_: None) -> None:
    _session["shutdown"] = True


@_feature(types.TEXT_DOCUMENT_DID_OPEN)
def _open(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    encoding = _server.workspace.position_encoding or "utf-16"
    _documents[item.uri] = Document(item.uri, item.text, encoding)
    _publish(item, display.diagnostics(_document(params)))


def _change(params: types.DidChangeTextDocumentParams) -> None:
    document = _document(params)
    for change in params.content_changes:
        document.replace(getattr(change, "range", None), change.text)
    _publish(params.text_document, display.diagnostics(document))


@_feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _close(params: types.DidCloseTextDocumentParams) -> None:
    del _documents[_document(params).uri]
    _publish(params.text_document, [])


@_feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX]))
def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and _QUICK_FIX not in params.context.only:
        return []
    # Some editors ask whenever the cursor moves. Typing must not wait for a repair's search.
    is_asked_for = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    return edits.quick_fixes(_document(params), params.range, with_repairs=is_asked_for)


@_feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    try:
        return edits.formatting(_document(params))
    except Refused as refusal:
        message = one_line(f"The text is left as it is: {refusal}")
        _server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
        return []


@_feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    markdown = "markdown" in (_supports("hover.content_format") or ())
    picture = _session.get("pictures") is True
    return display.hover(_document(params), params.position, markdown=markdown, picture=picture)


@_feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(edits.TRIGGERS))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    snippets = _supports("completion.completion_item.snippet_support")
    return edits.Completion(_document(params), params.position, snippets=snippets).items


@_feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[Any]:
    document = _document(params)
    symbols = display.symbols(document)
    if _supports("document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return [
        types.SymbolInformation(types.Location(document.uri, one.range), one.name, one.kind)
        for one in symbols
    ]


@_feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
def _fold(params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    return [fold for section in _document(params).sections for fold in display.folds(section)]


@_feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def _colour(params: Any) -> types.SemanticTokens | types.SemanticTokensDelta:
    document = _document(params)
    sent: Colouring | None = document.colours
    colours = Colouring(document.sections)
    document.colours = colours
    if sent and sent.id == getattr(params, "previous_result_id", None):
        return colours.changes_since(sent)
    return colours.full()


_feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, LEGEND)(_colour)


@_feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
def _colour_range(params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    return Colouring(_document(params).sections_in(params.range)).full()
