"""The web page's main path in Firefox. Playwright needs its own build, so this speaks BiDi."""

import base64
import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from support import run, sample, written

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="there is no firefox-esr on the PATH")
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
        while (reply := json.loads(self.socket.recv(120)))["type"] == "event":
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
        return reply["result"]

    def text(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').innerText")["value"]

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


@pytest.fixture
def firefox(folder):
    # With no DNS, Firefox cannot call home.
    (profile := folder / "profile").mkdir()
    written(profile / "user.js", 'user_pref("network.dns.disabled", true);\n')
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(
                f"{address}/session", proxy=None, max_size=None, open_timeout=120
            ) as socket:
                yield (tab := Firefox(socket))
        finally:
            process.terminate()
    assert tab.errors == []


def test_replaying_solving_and_printing(firefox):
    firefox.open(sample("reviewed"), "game")
    firefox.type(RIGHT)
    firefox.click("#forward")
    assert firefox.text("#counter") == "Move 2 of 94"
    firefox.type("]" + DOWN)
    assert firefox.text("#branch").startswith("in a variation of")
    firefox.type(f"{ESCAPE}12.{ENTER}")
    assert firefox.text("#caption").startswith("12. Blue")
    firefox.click("#graph")
    assert firefox.text("#counter") == "Move 47 of 94"
    printed = base64.b64decode(firefox.send("browsingContext.print", context=firefox.tab)["data"])
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) > 3

    firefox.open('[Puzzle "best move"] k3-m5 {The secret.}', "puzzle")
    firefox.type(f"l4-k5{ENTER}")
    assert "l4-k5 is not the move" in firefox.text("#feedback")
    assert "secret" not in firefox.text("main")
    for hole in ("k3", "m5"):
        firefox.click(f"#board > [data-hole={hole}]")
    assert firefox.text("#comments") == "The secret."
