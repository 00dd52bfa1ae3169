"""The web page's main path in Firefox. Playwright needs its own build, so this speaks BiDi."""

import base64
import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from itertools import count

import pytest
from websockets.sync.client import connect

from support import run, written

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(
    not (FIREFOX and shutil.which("pdftotext")), reason="needs firefox-esr and pdftotext"
)
DEADLINE = 120  # seconds
GAME = "k3-m5 {Out. [%cal Gm1i5]} o15-m13 m5-k3? {Back again.} (m1-i5) m13-l12"
ENTER, RIGHT, DOWN, ESCAPE = "\ue007", "\ue014", "\ue015", "\ue00c"


class Firefox:
    """One tab, driven over WebDriver BiDi. Each reading waits for the page, up to a deadline."""

    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def ask(self, method, **parameters):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": parameters}))
        deadline = time.monotonic() + DEADLINE
        while True:
            reply = json.loads(self.socket.recv(max(0, deadline - time.monotonic())))
            if reply["type"] != "event":
                return reply
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])

    def send(self, method, **parameters):
        reply = self.ask(method, **parameters)
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, url):
        """Our pages rewrite their address as they load, so this watches the load itself."""
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="none")
        path = json.dumps(url.partition("#")[0])
        self.until(f"location.href.startsWith({path}) && document.readyState === 'complete'")

    def open(self, text, name):
        path = written(f"{name}.html", run("convert", "-", "--to", "html", stdin=text).stdout)
        self.go(path.resolve().as_uri())
        self.until("document.querySelector('#board .piece') !== null")

    def until(self, expression):
        """Return the expression's value once it is true. While a page loads, it may well fail."""
        deadline, target = time.monotonic() + DEADLINE, {"context": self.tab}
        script = f"JSON.stringify(({expression}) || false)"
        while time.monotonic() < deadline:
            reply = self.ask(
                "script.evaluate", expression=script, target=target, awaitPromise=False
            )
            value = json.loads(reply.get("result", {}).get("result", {}).get("value", "false"))
            if value:
                return value
            time.sleep(0.1)
        pytest.fail(f"never true: {expression}; the last reply: {reply}; errors: {self.errors}")

    def expect_text(self, selector, text, document="document"):
        self.until(f"{document}.querySelector('{selector}').innerText.includes('{text}')")

    def printed_text(self):
        pdf = base64.b64decode(self.send("browsingContext.print", context=self.tab)["data"])
        text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf, timeout=DEADLINE)
        return " ".join(text.decode().split())

    def perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])

    def type(self, keys):
        kinds = ("keyDown", "keyUp")
        self.perform("key", [{"type": kind, "value": key} for key in keys for kind in kinds])

    def click(self, selector):
        """Click where an element is. The board is redrawn often, so no element is held."""
        box = self.until(f"document.querySelector('{selector}').getClientRects()[0]")
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])


def address_of(process, profile):
    """Wait until Firefox has written where it listens."""
    deadline = time.monotonic() + DEADLINE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            server = json.loads((profile / "WebDriverBiDiServer.json").read_text())
            return f"ws://{server['ws_host']}:{server['ws_port']}/session"
        time.sleep(0.1)
    pytest.fail("Firefox did not start")


@pytest.fixture
def firefox(folder):
    # With no DNS, Firefox cannot call home.
    (profile := folder / "profile").mkdir()
    written(profile / "user.js", 'user_pref("network.dns.disabled", true);\n')
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}) as process:
        try:
            address = address_of(process, profile)
            with connect(
                address, proxy=None, max_size=None, open_timeout=DEADLINE, ping_interval=None
            ) as socket:
                yield (tab := Firefox(socket))
        finally:
            process.kill()
    assert tab.errors == []


def test_replaying_solving_and_printing(firefox):
    firefox.open(GAME, "game")
    firefox.type(RIGHT)
    firefox.expect_text("#counter", "Move 1 of 4")
    firefox.click("#forward")
    firefox.expect_text("#counter", "Move 2 of 4")
    firefox.type("]" + DOWN)
    firefox.expect_text("#branch", "in a variation of 2. m5-k3")
    firefox.type(f"{ESCAPE}1.{ENTER}")
    firefox.expect_text("#comments", "Out.")
    firefox.click("#graph")
    firefox.expect_text("#counter", "Move 2 of 4")
    assert "2. Blue m5-k3? (1 hop) Back again." in firefox.printed_text()

    # The long tag makes this game a deflated one.
    firefox.open(f'[Puzzle "best move"] [Site "{"x" * 9000}"] k3-m5 {{The secret.}}', "puzzle")
    firefox.type(f"l4-k5{ENTER}")
    firefox.expect_text("#feedback", "l4-k5 is not the move")
    assert "secret" not in firefox.until("document.body.innerText")
    for hole in ("k3", "m5"):
        firefox.click(f"#board > [data-hole={hole}]")
    firefox.expect_text("#comments", "The secret.")
    assert firefox.printed_text().endswith("Answers Puzzle 1: 1. k3-m5 The secret.")
