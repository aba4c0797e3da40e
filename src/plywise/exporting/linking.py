"""Joins a program, its image and the glue into one file, with the compiler and the linkers of `ziglang`."""

import contextlib
import hashlib
import importlib.resources
import inspect
import os
import subprocess
import sys
import tempfile
import typing
from collections.abc import Iterable
from pathlib import Path

from plywise.compiler import backend, cache
from plywise.compiler.native import Buffer, Record, Signal
from plywise.compiler.refusal import ERROR_SHIFT, Fault
from plywise.compiler.runtime import ThreadState
from plywise.exporting.compiled import entries
from plywise.exporting.compiled.session import TEXT_BYTES, Session
from plywise.exporting.image import Image
from plywise.exporting.stage import Stage
from plywise.exporting.targets import WEBASSEMBLY, Target
from plywise.game import PlywiseError
from plywise.rules.contract import MAX_MOVES

GLUE = importlib.resources.files("plywise.exporting") / "glue"
STACK_BYTES = 32 << 20
"""The rules may use 8 MB of it, and the rest is for the search."""
MUSL = "musl/src/math musl/src/internal musl/src/include musl/arch/generic".split()
MUSL += "include/wasm-wasi-musl", "include/generic-musl"
"""The folders of Zig's C libraries in which `maths.c` finds what it includes."""


def glue(name: str, **values: object) -> str:
    """A file of the glue, with a value in place of each `$NAME`."""
    text = (GLUE / name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"${key}", str(value))
    return text


def link(stage: Stage, target: Target, name: str, file_name: str) -> bytes:
    """The WebAssembly or the shared library. The names of a library's functions start with `name`."""
    image = Image(stage)
    with tempfile.TemporaryDirectory(prefix="plywise-") as temporary:
        folder = Path(temporary)
        for each in GLUE.iterdir():
            (folder / each.name).write_text(glue(each.name, NAME=name), encoding="utf-8")
        (folder / "game.h").write_text(_declarations(stage, image), encoding="utf-8")
        (folder / "image").write_bytes(b"".join(image.segments.values()))
        (folder / "program.o").write_bytes(_object_file(stage, target))
        arguments = _as_module(target) if target is WEBASSEMBLY else _as_library(target, file_name)
        arguments += ["program.o", "-target", target.zig, "-OReleaseFast", "-fstrip", "-fcompiler-rt"]
        (folder / "out").mkdir()
        _zig([*arguments, "--name", "player", f"-femit-bin=out/{file_name}"], folder)
        return (folder / "out" / file_name).read_bytes()


def _as_module(target: Target) -> list[str]:
    """It has no C library, which would take long to build. JavaScript gives the rarer functions of maths."""
    features = target.processor.features.replace("-", "_").replace(",", "")
    libraries = importlib.resources.files("ziglang") / "lib" / "libc"
    includes = [f"-I{libraries / folder}" for folder in MUSL]
    return [
        *("build-exe", "-fno-entry", "--import-symbols", "-rdynamic", "--stack", str(STACK_BYTES)),
        *(
            f"-mcpu=generic{features}",
            "module.c",
            "-cflags",
            "-fvisibility=hidden",
            *includes,
            "--",
            "maths.c",
        ),
    ]


def _as_library(target: Target, file_name: str) -> list[str]:
    """The glue is for the oldest processors, so that it can tell them that the program is not."""
    own_name = {".so": [f"-fsoname={file_name}"], ".dylib": ["-install_name", f"@rpath/{file_name}"]}
    libraries = [f"-l{each}" for each in target.libraries]
    return [
        "build-lib",
        "-dynamic",
        "-mcpu=baseline",
        "library.c",
        *libraries,
        *own_name.get(target.suffix, []),
    ]


def _object_file(stage: Stage, target: Target) -> bytes:
    text, called = stage.kernel.program.text, (entries.show, entries.pose, stage.plan.entry, entries.tell)
    key = cache.name_for(hashlib.blake2b(text.encode()).hexdigest(), target.processor)
    if (stored := cache.load(key)) is not None:
        return stored[1]
    kept = {*(entry.__name__ for entry in called), "index_tables", "plywise_constants"}
    code = backend.assemble_for(target.processor, text, kept)
    cache.save(key, None, code)
    return code


def _zig(arguments: list[str], folder: Path) -> None:
    """Zig's notes of this build go with the folder. Its own small libraries are kept in the compile cache."""
    kept = folder / "cache"
    with contextlib.suppress(OSError, RuntimeError):
        (shared := cache.directory().absolute() / "zig").mkdir(mode=0o700, parents=True, exist_ok=True)
        kept = shared if os.access(shared, os.W_OK) else kept
    caches = "--cache-dir", "cache", "--global-cache-dir", str(kept)
    command = [sys.executable, "-m", "ziglang", *arguments, *caches]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise PlywiseError(f"the linker failed: {done.stderr.strip()}")


def _declarations(stage: Stage, image: Image) -> str:
    """`game.h`: all that the glue has to know of one export."""
    program = stage.kernel.program
    numbers = image.places | {
        "MEMORY_BYTES": image.size,
        "STACK_BYTES": STACK_BYTES,
        "TEXT_BYTES": TEXT_BYTES,
        "MAX_MOVES": MAX_MOVES,
        "PLAYERS": stage.runner.worker.players,
        "FAULT_LIMIT": 1 << ERROR_SHIFT,
        "HAS_TABLES": int("@index_tables(" in program.text),
        "SEARCH": stage.plan.entry.__name__,
    }
    lines = [f"#define {name} {value}" for name, value in numbers.items()]
    lines += [_structure(ThreadState), _structure(Session)]
    lines += [
        _array("segment SEGMENTS", (f"{{{start}, {len(data)}}}" for start, data in image.segments.items())),
        _array("segment SCRATCH", (f"{{{start}, {size}}}" for start, size in image.scratch.items())),
        _array("uint32_t POINTERS", image.pointers),
        _array("uint32_t CONSTANT_POINTERS", image.constant_pointers),
        _array("char *const FAULTS", (_literal(message_for(fault)) for fault in program.faults)),
        _array("unsigned char DATA", ['\n#embed "image"\n']),
    ]
    return "\n".join([*lines, ""])


def message_for(fault: Fault) -> str:
    """What the user of an export is told. It names a file without its folder, which is the author's own."""
    if fault.signal:
        signal = next(each for each in Signal.__subclasses__() if each.__name__ == fault.signal)
        return inspect.cleandoc(signal.__doc__ or fault.signal).partition("\n\n")[0]
    return f"{os.path.basename(fault.file)}, line {fault.line}: {fault.reason}"


def _structure(record: type[Record]) -> str:
    """A record in C. Every field takes a word, and a buffer is one of bytes."""
    types = {Buffer: "char *", float: "double"}
    fields = [
        f"_Alignas(8) {types.get(typing.get_origin(kind) or kind, 'int64_t')} {name};"
        for name, kind in record.kinds.items()
    ]
    return f"struct {record.__name__} {{ {' '.join(fields)} }};"


def _array(declaration: str, items: Iterable[object]) -> str:
    return f"static const {declaration}[] = {{{', '.join(map(str, items))}}};"


def _literal(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode(errors="replace")) + '"'
