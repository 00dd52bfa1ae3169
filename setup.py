"""Compiles each module that has a `.pxd` beside it.

Without a C compiler, or on a free-threaded Python, the modules run as they are.
"""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
# For fuzzing: every index into a Python object is checked; AddressSanitizer checks the rest.
IS_CHECKED = bool(os.environ.get("STARNOTATION_CHECKED"))

# The compiled classes take no locks, so loading them would turn the GIL on for the whole process.
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
COMPILED = [] if IS_FREE_THREADED else sorted(SOURCE.rglob("*.pxd"))


class BuildIfPossible(build_ext):
    """All or none, since compiled modules call each other through C."""

    def run(self) -> None:
        is_in_place = bool(self.inplace or self.editable_mode)
        try:
            super().run()
        except Exception as error:
            print(f"starnotation will run uncompiled, and slower: {error}", file=sys.stderr)
            for extension in self.extensions:
                for self.inplace in {False, is_in_place}:
                    Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


def extension(types: Path) -> Extension:
    name = ".".join(types.relative_to(SOURCE).with_suffix("").parts)
    # No fused multiply-add, so that the engine gives the same answer on every machine.
    flags = (
        []
        if sys.platform == "win32"
        else ["-O1" if IS_CHECKED else "-O3", "-g0", "-ffp-contract=off"]
    )
    return Extension(name, [str(types.with_suffix(".py"))], extra_compile_args=flags)


setup(
    cmdclass={"build_ext": BuildIfPossible},
    options={"build_ext": {"parallel": os.cpu_count()}},
    ext_modules=cythonize(
        [extension(types) for types in COMPILED],
        build_dir="build/c",
        include_path=[str(SOURCE)],
        quiet=True,
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,  # those are for mypy; C types are in the .pxd
            "boundscheck": IS_CHECKED,
            "wraparound": True,
        },
    ),
)
