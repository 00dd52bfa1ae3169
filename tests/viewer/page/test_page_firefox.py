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
GAME = "k3-m5 {Out. [%cal Gm1i5]} o15-m13 m5-k3? {Back again.} (m1-i5) m13-l12"
ENTER, RIGHT, DOWN, ESCAPE = "\ue007", "\ue014", "\ue015", "\ue00c"


class Firefox:
    """One tab, driven over WebDriver BiDi."""

    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": parameters}))
        while (reply := json.loads(self.socket.recv(300)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, text, name):
        path = written(f"{name}.html", run("convert", "-", "--to", "html", stdin=text).stdout)
        url = path.resolve().as_uri()
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self.tab}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"]

    def text(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').innerText")["value"]

    def printed_text(self):
        pdf = base64.b64decode(self.send("browsingContext.print", context=self.tab)["data"])
        text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf)
        return " ".join(text.decode().split())

    def perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])

    def type(self, keys):
        kinds = ("keyDown", "keyUp")
        self.perform("key", [{"type": kind, "value": key} for key in keys for kind in kinds])

    def click(self, selector):
        element = {"sharedId": self.evaluate(f"document.querySelector('{selector}')")["sharedId"]}
        origin = {"type": "element", "element": element}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform(
            "pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses]
        )


def address_of(process, profile):
    """Wait until Firefox has written where it listens."""
    deadline = time.monotonic() + 300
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
                address, proxy=None, max_size=None, open_timeout=300, ping_interval=None
            ) as socket:
                yield (tab := Firefox(socket))
        finally:
            process.kill()
    assert tab.errors == []


def test_replaying_solving_and_printing(firefox):
    firefox.open(GAME, "game")
    firefox.type(RIGHT)
    firefox.click("#forward")
    assert firefox.text("#counter") == "Move 2 of 4"
    firefox.type("]" + DOWN)
    assert firefox.text("#branch").startswith("in a variation of 2. m5-k3")
    firefox.type(f"{ESCAPE}1.{ENTER}")
    assert firefox.text("#comments") == "Out."
    firefox.click("#graph")
    assert firefox.text("#counter") == "Move 2 of 4"
    assert "2. Blue m5-k3? (1 hop) Back again." in firefox.printed_text()

    firefox.open('[Puzzle "best move"] k3-m5 {The secret.}', "puzzle")
    firefox.type(f"l4-k5{ENTER}")
    assert "l4-k5 is not the move" in firefox.text("#feedback")
    assert "secret" not in firefox.text("main")
    for hole in ("k3", "m5"):
        firefox.click(f"#board > [data-hole={hole}]")
    assert firefox.text("#comments") == "The secret."
    assert firefox.printed_text().endswith("Answers Puzzle 1: 1. k3-m5 The secret.")
