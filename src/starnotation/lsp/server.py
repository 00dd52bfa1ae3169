"""Connects the protocol's methods to the modules that answer them."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from starnotation.files.rewrite import Refused
from starnotation.lsp import colouring, completion, edits, outline
from starnotation.lsp.columns import Columns
from starnotation.lsp.diagnostics import diagnostics
from starnotation.lsp.document import Document
from starnotation.lsp.hover import hover
from starnotation.problems.wording import one_line
from starnotation.version import __version__


class _Protocol(LanguageServerProtocol):
    """Leaves edits to `Document`.

    pygls copies the whole text on every edit, and treats characters such as U+2028 as line ends.
    """

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Iterator[Any]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("starnote", __version__, protocol_cls=_Protocol)
        self.documents: dict[str, Document] = {}
        self.colourings: dict[str, colouring.Colouring] = {}
        self.wants_pictures = False
        self.was_shut_down = False

    def document(self, params: Any) -> Document:
        uri = params.text_document.uri
        if uri not in self.documents:
            raise JsonRpcInvalidParams(f"{uri} is not open")
        return self.documents[uri]

    def supports(self, capability: str) -> Any:
        """Look up a dotted name in what the editor can do. None if any part is absent."""
        found = self.client_capabilities.text_document
        for name in capability.split("."):
            found = found and getattr(found, name)
        return found

    def publish(self, document: Document, version: int) -> None:
        params = types.PublishDiagnosticsParams(document.uri, diagnostics(document), version)
        self.text_document_publish_diagnostics(params)


_server = Server()


def serve(stdin: BinaryIO, stdout: BinaryIO) -> bool:
    """Answer an editor until it leaves. Returns whether it asked to shut down first."""
    _server.start_io(stdin, stdout)
    return _server.was_shut_down


@_server.feature(types.INITIALIZE)
def _initialize(ls: Server, params: types.InitializeParams) -> None:
    # The protocol has no capability that says whether an editor can show an image.
    options = params.initialization_options
    ls.wants_pictures = isinstance(options, dict) and options.get("pictures") is True


@_server.feature(types.SHUTDOWN)
def _shut_down(ls: Server, _: None) -> None:
    ls.was_shut_down = True


@_server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    columns = Columns(ls.workspace.position_encoding or "utf-16")
    ls.documents[item.uri] = Document(item.uri, item.text, columns)
    ls.colourings[item.uri] = colouring.Colouring()
    ls.publish(ls.document(params), item.version)


@_server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    document = ls.document(params)
    for change in params.content_changes:
        document.replace(getattr(change, "range", None), change.text)
    ls.publish(document, params.text_document.version)


@_server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    uri = ls.document(params).uri
    del ls.documents[uri], ls.colourings[uri]
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@_server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def _quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
        return []
    # Some editors ask whenever the cursor moves. Typing must not wait for a repair's search.
    is_asked_for = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    return [*edits.quick_fixes(ls.document(params), params.range, with_repairs=is_asked_for)]


@_server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    try:
        return edits.formatting(ls.document(params))
    except Refused as refusal:
        message = one_line(f"The text is left as it is: {refusal}")
        ls.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
        return []


@_server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = ls.document(params)
    if types.MarkupKind.Markdown not in (ls.supports("hover.content_format") or ()):
        return hover(document, params.position, "plain")
    return hover(document, params.position, "picture" if ls.wants_pictures else "markdown")


@_server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(completion.TRIGGERS))
def _complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    snippets = bool(ls.supports("completion.completion_item.snippet_support"))
    return completion.completions(ls.document(params), params.position, snippets=snippets)


@_server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(
    ls: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    document = ls.document(params)
    symbols = outline.symbols(document)
    if ls.supports("document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return [
        types.SymbolInformation(types.Location(document.uri, one.range), one.name, one.kind)
        for one in symbols
    ]


@_server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
def _fold(ls: Server, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    return outline.folding_ranges(ls.document(params))


@_server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colouring.LEGEND)
def _colour(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    document = ls.document(params)
    return ls.colourings[document.uri].full(document)


@_server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, colouring.LEGEND)
def _colour_changes(
    ls: Server, params: types.SemanticTokensDeltaParams
) -> types.SemanticTokens | types.SemanticTokensDelta:
    document = ls.document(params)
    return ls.colourings[document.uri].delta(document, params.previous_result_id)


@_server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, colouring.LEGEND)
def _colour_range(ls: Server, params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
    return colouring.tokens_in_range(ls.document(params), params.range)
