"""LLVM: from IR text to machine code for any processor, and from machine code to callable addresses."""

import functools
from collections.abc import Collection
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm

from plywise.game.forks import COMPILER_LOCK

FULL_SPEED = 3


class Processor(NamedTuple):
    """What machine code is for, in LLVM's words."""

    triple: str
    name: str
    features: str = ""


@functools.cache
def _processor() -> Processor:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return Processor(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def target() -> str:
    """Everything outside Plywise that machine code depends on."""
    with COMPILER_LOCK:
        return " ".join((llvmlite.__version__, *_processor()))


def _machine(speed: int = FULL_SPEED) -> Any:
    triple, name, features = _processor()
    relocation = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=name, features=features, opt=speed, reloc=relocation, codemodel="jitdefault", jit=True
    )


def assemble(text: str, speed: int = FULL_SPEED) -> bytes:
    """Optimise a module to a level of `speed`, and return its object file for this process."""
    with COMPILER_LOCK:
        return _emitted(llvm.parse_assembly(text, llvm.create_context()), _machine(speed), speed)


def assemble_for(processor: Processor, text: str, kept: Collection[str]) -> bytes:
    """An object file for a linker. It can link to the symbols that are `kept`, and exports none of them."""
    with COMPILER_LOCK:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        machine = llvm.Target.from_triple(processor.triple).create_target_machine(
            cpu=processor.name,
            features=processor.features,
            opt=FULL_SPEED,
            reloc="static" if processor.triple.startswith("wasm") else "pic",
            codemodel="small",
        )
        module = llvm.parse_assembly(text, llvm.create_context())
        for symbol in (*module.functions, *module.global_variables):
            if symbol.name in kept:
                symbol.visibility = "hidden"
            elif not symbol.is_declaration and symbol.linkage == llvm.Linkage.external:
                symbol.linkage = "internal"
        return _emitted(module, machine, FULL_SPEED)


def _emitted(module: Any, machine: Any, speed: int) -> bytes:
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=speed))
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
