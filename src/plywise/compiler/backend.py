"""LLVM: from IR text to machine code for this processor, and from machine code to callable addresses."""

import functools
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from plywise.game.forks import COMPILER_LOCK


@functools.cache
def _processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target() -> str:
    """Everything outside Plywise that machine code depends on."""
    with COMPILER_LOCK:
        return " ".join((llvmlite.__version__, *_processor()))


def _machine() -> Any:
    triple, name, features = _processor()
    relocation = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=name, features=features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def assemble(text: str) -> bytes:
    """Optimise a module, and return its object file."""
    with COMPILER_LOCK:
        machine = _machine()
        module = llvm.parse_assembly(text, llvm.create_context())
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
        passes.getModulePassManager().run(module, passes)
        return bytes(machine.emit_object(module))


class Library:
    """An object file in executable memory, which lasts as long as this does."""

    def __init__(self, code: bytes) -> None:
        with COMPILER_LOCK:
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
            self._code = code
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()

    def address(self, name: str) -> int:
        """Where a function starts."""
        with COMPILER_LOCK:
            return int(self._engine.get_function_address(name))

    def address_of_data(self, name: str) -> int:
        """Where a global variable is."""
        with COMPILER_LOCK:
            return int(self._engine.get_global_value_address(name))
