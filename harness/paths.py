"""Where the checkout, its samples and the installed command are."""

import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "samples"
STARNOTE = str(Path(sysconfig.get_path("scripts"), "starnote"))
