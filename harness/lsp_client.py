"""A small editor that talks to `starnote lsp` over pipes. It shares no code with the server."""

import json
import re
import subprocess
from itertools import count

from harness.paths import STARNOTE

URI = "file:///nowhere/games.star"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\r|\n")
_FEATURES = {
    "hover": {"contentFormat": ["markdown"]},
    "completion": {"completionItem": {"snippetSupport": True}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
}


class Editor:
    """Holds one document. `diagnostics` and `messages` are what the server has sent unasked."""

    def __init__(self, encoding="utf-16", features=_FEATURES, command=(STARNOTE, "lsp"), **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.text, self.diagnostics, self.messages = "", None, []
        self._codec, self._unit = CODECS[encoding]
        self._numbers = count(1)
        able = {"general": {"positionEncodings": [encoding]}, "textDocument": features}
        answer = self.call("initialize", {"capabilities": able, "initializationOptions": options})
        self.capabilities = answer["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def notify(self, method, params=None, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
        while self.process.stdout.readline().strip():
            pass
        message = json.loads(self.process.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            if message["params"]["type"] == 1:
                raise RuntimeError(message["params"]["message"])
            self.messages.append(message["params"]["message"])
        return message

    def call(self, method, params=None):
        self.notify(method, params, id=(number := next(self._numbers)))
        while (message := self.receive()).get("id") != number:
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def ask(self, method, **params):
        return self.call(f"textDocument/{method}", {"textDocument": {"uri": URI}, **params})

    def open(self, text):
        self.text = text
        item = {"uri": URI, "languageId": "star", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        self.receive()

    def send_changes(self, *changes):
        """Send edits without applying them to `text`, and wait for the diagnostics."""
        item = {"uri": URI, "version": next(self._numbers)}
        self.notify("textDocument/didChange", {"textDocument": item, "contentChanges": changes})
        self.receive()

    def replace(self, start, end, text):
        where = self.range(start, end)
        self.text = self.text[:start] + text + self.text[end:]
        self.send_changes({"range": where, "text": text})

    def apply(self, edits):
        for edit in reversed(edits):
            self.replace(*self.offsets(edit["range"]), edit["newText"])

    def position(self, offset):
        *before, line = _LINE_END.split(self.text[:offset])
        units = len(line.encode(self._codec, "surrogatepass")) // self._unit
        return {"line": len(before), "character": units}

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def offset(self, position):
        """Raises an error for a position that is outside the text or inside a character."""
        start = [0, *(end.end() for end in _LINE_END.finditer(self.text))][position["line"]]
        line = _LINE_END.split(self.text[start:], 1)[0].encode(self._codec, "surrogatepass")
        size = position["character"] * self._unit
        if size > len(line):
            raise ValueError(f"{position} is past the end of its line")
        return start + len(line[:size].decode(self._codec, "surrogatepass"))

    def offsets(self, where):
        return self.offset(where["start"]), self.offset(where["end"])

    def text_in(self, where):
        return self.text[slice(*self.offsets(where))]
