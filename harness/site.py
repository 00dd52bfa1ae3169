"""Build the site, serve it on loopback, and drive it with Playwright."""

import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from harness.paths import ROOT

STRICT_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'"
)
BELOW = "/club/tools"


def why_no_site() -> str | None:
    if not shutil.which("node"):
        return "the site is built with Node, which is not on the PATH"
    if not (ROOT / "node_modules" / "pyodide").is_dir():
        return "the site needs the npm package pyodide, which make site installs"
    return None


def build(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    script = "viewer/starnotation_viewer/site/build.mjs"
    subprocess.run(["node", script, folder], cwd=ROOT, check=True, timeout=600)
    return folder


class Server(ThreadingHTTPServer):
    """Serves a folder below a path. `asked` lists the requests, and `missing` files give 404.

    Like some hosts, it redirects the frame's page to another address.
    """

    request_queue_size = 64  # The service worker asks for every file at once.

    def __init__(self, folder: Path, policy: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.policy = folder, policy
        self.url = f"http://127.0.0.1:{self.server_port}{BELOW}/"
        self.asked: list[str] = []
        self.missing: set[str] = set()

    def handle_error(self, *_: Any) -> None:
        """A browser may hang up in the middle of a file."""


class _Handler(SimpleHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self.path.endswith("/replay.html"):
            self.send_response(308)
            self.send_header("Location", f"{self.path}?moved")
            self.end_headers()
        else:
            super().do_GET()

    def translate_path(self, path: str) -> str:
        self.server.asked.append(path)
        self.directory = str(self.server.folder)
        if not path.startswith(BELOW) or Path(path).name in self.server.missing:
            return super().translate_path("/absent")
        return super().translate_path(path.removeprefix(BELOW))

    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", self.server.policy)
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving(folder: Path, policy: str = STRICT_POLICY) -> Iterator[Server]:
    with Server(folder, policy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def press(page: Page, *names: str) -> None:
    for name in names:
        page.get_by_role("button", name=name, exact=True).tap()


def paste(page: Page, text: str) -> None:
    press(page, "Games", "Paste a record")
    page.fill("#text", text)


def tap_holes(page: Page, *holes: str) -> None:
    """Touch the screen where each hole is. The board is redrawn often, so no element is held.

    A touch becomes a click a little later, and may move the board, so each is waited for.
    """
    page.locator("#board").scroll_into_view_if_needed()
    for hole in holes:
        page.touchscreen.tap(*page.evaluate(_AIM, hole))
        page.wait_for_function("() => window.isClicked")


_AIM = """(hole) => {
    window.isClicked = false;
    addEventListener("click", () => (window.isClicked = true), { once: true });
    const box = document.querySelector(`#board [data-hole=${hole}]`).getBoundingClientRect();
    return [box.x + box.width / 2 + 4, box.y + box.height / 2];
}"""
