"""Write the site. `build.mjs` runs this inside Pyodide, whose bytecode the site needs.

In the site's own files, `/*name*/` stands for something that the build fills in.
"""

import hashlib
import json
import py_compile
import re
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

from starnotation.record.tags import OFF_BOARD
from starnotation.rules.board import COLOURS
from starnotation.rules.ruleset import RULE_TAGS, Choice, RuleTag, Switch
from starnotation_viewer.page.web_page import page_template
from starnotation_viewer.site import calls

_HERE = Path(__file__).parent
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'"
# The site hands a record's data to the frame, and the page's script then finds it in place.
_FRAME_START = 'document.getElementById("game-data").textContent = frameElement.games;'


def build(checkout: str, output: str) -> None:
    pyodide, site = Path(checkout, "node_modules/pyodide"), Path(output)
    # Some servers do not know that .mjs is JavaScript.
    for name in _PYODIDE_FILES:
        (site / name.replace(".mjs", ".js")).write_bytes((pyodide / name).read_bytes())
    _write_archive(Path(checkout), site / "python_stdlib.zip")

    page = "".join(page_template())
    style = re.findall("(?s)<style>(.*?)</style>", page)[0]
    script = re.findall("(?s)<script>(.*?)</script>", page)[0]
    page = page.replace(f"<style>{style}</style>", '<link rel="stylesheet" href="replay.css">')
    page = page.replace(f"<script>{script}</script>", '<script src="replay.js"></script>')
    texts = {
        "replay.html": re.sub('default-src [^"]*', _POLICY, page).replace("data:,", "icon.svg"),
        "replay.css": style + "#link { display: none; }",
        "replay.js": f'"use strict"; {_FRAME_START}\n{script}',
    }
    sources = [_HERE.parent / "page/elements.js", _HERE.parent / "page/board.js"]
    for path in [*sources, *(_HERE / "web").iterdir()]:
        texts[path.name] = path.read_text()
    binaries = sorted(site.iterdir())
    content = b"".join(map(Path.read_bytes, binaries))
    fillings = {
        "policy": _POLICY,
        "board": re.findall('id="board-data">(.*?)</script>', page)[0],
        "computers": _options(calls.COMPUTERS),
        "colours": _options(COLOURS),
        "endings": _options(OFF_BOARD),
        "rules": "".join(map(_rule_field, RULE_TAGS.values())),
        "names": "".join(
            f'<label>{name}<input id="{name}"></label>' for name in ("Event", *COLOURS)
        ),
        "bytes": str(sum(path.stat().st_size for path in binaries if path.suffix != ".js")),
        "files": json.dumps(["./", *texts, *(path.name for path in binaries)]),
        "version": hashlib.sha256(content + str(texts).encode()).hexdigest(),
    }
    for name, text in texts.items():
        filled = re.sub(r"/\*(\w+)\*/", lambda found: fillings[found[1]], text)
        (site / name).write_text(filled)


def _write_archive(checkout: Path, target: Path) -> None:
    """Put our packages beside the standard library. What the calls import goes in as bytecode."""
    for format in ("json", "html"):
        calls.check(calls.convert("k3-m5", format))
    calls.check("Text that is no game is tried as a log.")
    used = {name.replace(".", "/") for name in sys.modules}
    with zipfile.ZipFile(checkout / "node_modules/pyodide/python_stdlib.zip") as standard:
        files = {name: standard.read(name) for name in standard.namelist()}
    for folder in (checkout / "src", checkout / "viewer"):
        for path in folder.glob("*/**/*"):
            if path.suffix in (".py", ".json", ".html", ".css", ".js"):
                files[str(path.relative_to(folder))] = path.read_bytes()
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in sorted(files.items()):
            if name.removesuffix(".py").removesuffix("/__init__") in used:
                Path("module.py").write_bytes(data)
                unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(
                    "module.py", "module.pyc", name, optimize=2, invalidation_mode=unchecked
                )
                name, data = f"{name}c", Path("module.pyc").read_bytes()
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _options(values: Iterable[str]) -> str:
    return "".join(f"<option>{value}</option>" for value in values)


def _rule_field(rule: RuleTag) -> str:
    """An empty field leaves the rule at its default. Open-ended values can be typed."""
    name, default = rule.name, rule.values.text(rule.default)
    others = _options(rule.values.text(one) for one in rule.values.examples if one != rule.default)
    if isinstance(rule.values, Choice | Switch):
        field = f'<select name="{name}"><option value="">{default}</option>{others}</select>'
    else:
        field = f'<input name="{name}" placeholder="{default}" list="{name}-values">'
        field += f'<datalist id="{name}-values">{others}</datalist>'
    return f"<label>{name}{field}</label>"
