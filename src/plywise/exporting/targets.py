"""The systems that a player can be built for."""

import platform
import sys
from typing import NamedTuple

from plywise.compiler.backend import Processor
from plywise.game import SettingError
from plywise.game.wording import one_of

WASM_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"
"""Every browser since Safari 16.4 has them."""


class Target(NamedTuple):
    """A system, as LLVM and as Zig know it."""

    suffix: str
    processor: Processor
    zig: str
    libraries: tuple[str, ...] = ()


WEBASSEMBLY = Target(
    ".mjs", Processor("wasm32-unknown-unknown", "generic", WASM_FEATURES), "wasm32-freestanding"
)
LIBRARIES = {
    "x86_64-linux": Target(
        ".so", Processor("x86_64-unknown-linux-gnu", "x86-64-v3"), "x86_64-linux-gnu.2.17", ("c",)
    ),
    "aarch64-linux": Target(
        ".so", Processor("aarch64-unknown-linux-gnu", "generic"), "aarch64-linux-gnu.2.17", ("c",)
    ),
    "x86_64-windows": Target(
        ".dll",
        Processor("x86_64-w64-windows-gnu", "x86-64-v3"),
        "x86_64-windows-gnu",
        ("kernel32", "ucrtbase"),
    ),
    "aarch64-windows": Target(
        ".dll",
        Processor("aarch64-w64-windows-gnu", "generic"),
        "aarch64-windows-gnu",
        ("kernel32", "ucrtbase"),
    ),
    "aarch64-macos": Target(".dylib", Processor("arm64-apple-macosx11.0", "apple-m1"), "aarch64-macos.11.0"),
    "x86_64-macos": Target(".dylib", Processor("x86_64-apple-macosx11.0", "x86-64-v3"), "x86_64-macos.11.0"),
}
"""The first of each suffix is the usual one."""
SUFFIXES = (WEBASSEMBLY.suffix, *dict.fromkeys(each.suffix for each in LIBRARIES.values()))


def target_for(suffix: str, name: str | None) -> Target:
    """The target of this name, or else this system if the suffix is its own, or the usual one."""
    if suffix not in SUFFIXES:
        raise SettingError(f"the name of an export must end in one of: {', '.join(SUFFIXES)}")
    if suffix == WEBASSEMBLY.suffix:
        if name is not None:
            raise SettingError("a module runs on any system, so it takes no target")
        return WEBASSEMBLY
    fitting = [each for each, target in LIBRARIES.items() if target.suffix == suffix]
    if name is None:
        name = _this_system() if _this_system() in fitting else fitting[0]
    name = one_of("target", name, LIBRARIES)
    if name not in fitting:
        raise SettingError(f"the name of a library for {name} must end in {LIBRARIES[name].suffix}")
    return LIBRARIES[name]


def _this_system() -> str:
    machine = platform.machine().lower()
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    return f"{ {'amd64': 'x86_64', 'arm64': 'aarch64'}.get(machine, machine) }-{system}"
