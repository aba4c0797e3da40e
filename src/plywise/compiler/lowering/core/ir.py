"""Writes the text of one LLVM function."""

import itertools
import struct
from collections.abc import Iterable, Sequence

ZERO = {"double": "0.0", "ptr": "null"}
PADDED_POINTER = "{ptr, [0 x i64]}"


def zero(slot: str) -> str:
    """The zero of an LLVM type."""
    return "zeroinitializer" if slot.startswith("<") else ZERO.get(slot, "0")


def float_operand(value: float) -> str:
    """A float, exactly."""
    return "0x" + struct.pack(">d", value).hex().upper()


def typed(slots: Iterable[str], parts: Iterable[str]) -> list[str]:
    """Operands with their types in front."""
    return [f"{slot} {part}" for slot, part in zip(slots, parts, strict=True)]


class Block:
    """A basic block. It is no longer `alive` once the code around it has been withdrawn."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.lines: list[str] = []
        self.alive = True


class Builder:
    """Appends instructions to the current block."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._blocks: list[Block] = []
        self._stack_slots = ["%status = alloca i32"]
        self.block = self.new_block()

    def share_names(self, other: "Builder") -> None:
        """Give out no name that another builder does, so that its operands can be parameters here."""
        self._numbers = other._numbers

    def fresh(self) -> str:
        """A new name for a result."""
        return f"%v{next(self._numbers)}"

    def new_block(self) -> Block:
        """A new, empty block."""
        self._blocks.append(Block(f"b{next(self._numbers)}"))
        return self._blocks[-1]

    def do(self, instruction: str) -> None:
        """Append an instruction that has no result."""
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        """Append an instruction, and return its result."""
        name = self.fresh()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def select(self, condition: str, then: object, otherwise: object) -> str:
        """One of two words, without a branch. `condition` is an instruction."""
        return self.op(f"select i1 {self.op(condition)}, i64 {then}, i64 {otherwise}")

    def stack_words(self, count: int = 1) -> str:
        """The address of room in this function's frame."""
        name = self.fresh()
        self._stack_slots.append(f"{name} = alloca [{count} x i64], align 8")
        return name

    def jump(self, target: Block) -> None:
        """End the current block with a jump."""
        self.do(f"br label %{target.label}")

    def switch(self, tag: str, cases: Sequence[Sequence[int]]) -> tuple[list[Block], Block]:
        """End the current block with a jump to a new block for each group of cases, and one for the rest."""
        blocks, otherwise = [self.new_block() for _ in cases], self.new_block()
        table = " ".join(
            f"i64 {case}, label %{block.label}"
            for group, block in zip(cases, blocks, strict=True)
            for case in group
        )
        self.do(f"switch i64 {tag}, label %{otherwise.label} [{table}]")
        return blocks, otherwise

    def phi(self, slot: str, incoming: Sequence[tuple[str, Block]]) -> str:
        """The operand that depends on which block control came from."""
        if len({part for part, _ in incoming}) == 1:
            return incoming[0][0]
        return self.op(phi_text(slot, incoming))

    def checkpoint(self) -> int:
        """A point that `withdraw` can go back to."""
        start = self.new_block()
        self.jump(start)
        self.block = start
        return len(self._blocks) - 1

    def withdraw(self, checkpoint: int) -> None:
        """Forget all that was written since a checkpoint."""
        for block in self._blocks[checkpoint:]:
            block.alive = False
        self.block = Block(self._blocks[checkpoint].label)
        self._blocks[checkpoint:] = [self.block]

    def position(self) -> tuple[Block, int]:
        """Equal at two moments only if nothing was written between them."""
        return self.block, len(self.block.lines)

    def size(self) -> int:
        """The instructions written so far."""
        return sum(len(block.lines) for block in self._blocks)

    def body(self) -> str:
        """The text between the function's braces."""
        self._blocks[0].lines[:0] = self._stack_slots
        return "".join(f"{block.label}:\n  " + "\n  ".join(block.lines) + "\n" for block in self._blocks)


def phi_text(slot: str, incoming: Iterable[tuple[str, Block]]) -> str:
    """A phi instruction."""
    return f"phi {slot} " + ", ".join(f"[{part}, %{block.label}]" for part, block in incoming)


def initialiser(operands: list[str]) -> str:
    """The type and the value of a global that holds typed operands. A pointer fills a word on any machine."""
    if all(each.startswith("i64 ") for each in operands):
        return f"[{len(operands)} x i64] [{', '.join(operands)}]"
    slots = [PADDED_POINTER if each.startswith("ptr ") else each.split()[0] for each in operands]
    values = (
        f"{slot} {{{each}, [0 x i64] zeroinitializer}}" if slot == PADDED_POINTER else each
        for slot, each in zip(slots, operands, strict=True)
    )
    return f"<{{{', '.join(slots)}}}> <{{{', '.join(values)}}}>"
