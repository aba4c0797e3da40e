"""Describes memory in the form that `layout.Image` reads, and writes the program's constants with it."""

import itertools
import re
from typing import Any

from plywise.compiler.layout import UNSHARED, Format, Image, Layout, Misfit, name_of_member
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.containers.lookup import note_inspected
from plywise.compiler.lowering.core import heap
from plywise.compiler.lowering.core.context import SPELLS_TEXT, Facts, Module
from plywise.compiler.lowering.core.inference import EXACT_NUMBERS
from plywise.compiler.lowering.core.ir import initialiser
from plywise.compiler.lowering.core.memory import size_of
from plywise.compiler.lowering.core.samples import IGNORED, SETS
from plywise.compiler.refusal import Unsupported

NAMES: dict[t.Type, str] = {
    **{t.BOOL: "bool", t.BITS: "bits", t.FLOAT: "float", t.NUMBER: "number", t.NUMPY_BOOL: "bool"},
    **{t.TEXT: "text", t.STRING: "string", t.NONE: "none", t.UNBOUND: "unset", t.RANGE: "range"},
}
FAR = 1 << 40


class Layouts:
    """Makes the layouts of one pass, and collects the shapes that they point to."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._numbers = facts, dict(facts.numbers)
        self._fresh = itertools.count(-1, -1)
        self._keys: list[object] = []
        self.types: list[t.Type] = []
        self.shapes: list[Layout] = []

    def format(self) -> Format:
        """What an `Image` needs."""
        flags = self._facts.parameters
        texts = frozenset(self._facts.texts) if SPELLS_TEXT in flags else None
        return Format(self.shapes, self._numbers, EXACT_NUMBERS in flags, texts)

    def of(self, memory: t.Type) -> Layout:
        """The layout of some memory. Nothing fits one that Python cannot write."""
        match memory:
            case t.Cell():
                return self.of(memory.root.content)
            case t.Block(t.Row(item, lengths), cls=cls):
                return ["rows", self.of(item), list(lengths), cls.__name__]
            case t.Block(item, length, cls):
                return ["list", self.of(item), length, cls.__name__]
            case t.Growing(item, capacity):
                return ["growing", self.of(item), capacity, size_of(item)]
            case t.Packed(dtype, shape):
                return ["array", dtype, list(shape)]
            case t.Int(low, high):
                return ["int", low, high]
            case t.Wide(bits):
                return ["wide", bits]
            case t.Member(cls):
                return ["member", cls.__qualname__, list(map(name_of_member, t.members_of(cls)))]
            case t.Tuple(_, t.Identity):
                raise Unsupported("the result of id() is kept in the position", "keep the object itself")
            case t.Tuple(items, t.Method):
                return ["method", *map(self.of, items)]
            case t.Tuple(items, cls):
                return ["tuple", cls.__qualname__, list(map(self.of, items))]
            case t.Union(options):
                return ["union", list(map(self.of, options)), list(map(size_of, options))]
            case t.List(capacity=None, cls=cls) | t.Table(cls=cls):
                return ["heap", self._shape(memory), [self._number(cls)]]
            case t.Object(classes=classes):
                return ["heap", self._shape(memory), list(map(self._number, classes))]
            case t.View(item, length, cls):
                return ["view", self.of(item), length, cls.__name__]
            case t.Array(dtype, axes, True):
                return ["heap array", dtype, axes]
            case t.Owned(cls):
                return ["owned", self._number(cls)]
            case t.Ref(struct):
                return ["position"] if struct is self._facts.position else ["record", struct.cls.__name__]
            case t.Static() if isinstance(memory.obj, IGNORED):
                return ["any", type(memory.obj).__qualname__]
            case t.Static() if memory not in NAMES:
                return ["constant", self._number(memory.obj)]
        return [NAMES.get(memory, "nothing")]

    def _number(self, obj: Any) -> int:
        """An object's number in the census. Any other gets a negative one, which no position can match."""
        return self._numbers.setdefault(id(obj), next(self._fresh))

    def _shape(self, kind: t.Type) -> int:
        key = kind.family if isinstance(kind, t.Object) else kind
        if key in self._keys:
            return self._keys.index(key)
        shape: Layout = []
        self._keys.append(key)
        self.types.append(kind)
        self.shapes.append(shape)
        match kind:
            case t.List(item):
                shape += ["list", heap.header_size(kind), self.of(item), size_of(item)]
            case t.Table(keys, values, cls, factory):
                mapped = None if cls in SETS else self.of(values)
                shape += ["table", heap.header_size(kind), self.of(keys), mapped, heap.entry_size(kind)]
                shape.append(self.of(factory))
            case t.Object(family):
                attributes = [[name, self.of(cell), size_of(cell)] for name, cell in family.cells.items()]
                classes = list(map(self._number, family.classes))
                absent = sorted(family.missed - family.names)
                shape += ["instance", heap.header_size(kind), classes, attributes, absent]
                shape.append(sorted(family.names - family.cells.keys()))
        return self._keys.index(key)


class Constants:
    """The dicts, sets and instances that the program uses as values, in one block of memory.

    It is written twice, for two addresses. The words that then differ are the pointers.
    """

    def __init__(self, module: Module, layouts: Layouts) -> None:
        wanted = [(obj, layouts.of(kind)) for _, obj, kind in module.constants.values()]
        self._images = near, far = Image(layouts.format()), Image(layouts.format(), FAR)
        for image in self._images:
            image.mark_of = lambda obj: 0 if module.facts.schema.is_shared(obj) else UNSHARED
        try:
            self._offsets = [int.from_bytes(near.value(*each), "little") for each in wanted]
            for each in wanted:
                far.value(*each)
        except Misfit:
            reason = "a constant holds a value that compiled code cannot"
            raise Unsupported(reason, "keep plain values, containers and instances in it") from None
        note_inspected(module.facts, near.written)
        for _, _, kind in module.constants.values():
            heap.mark_constant(kind)
        numbers = module.facts.numbers
        self.tables = near.tables
        self.offsets = [[numbers[key], at] for key, (_, _, at) in near.written.items() if key in numbers]
        """The number of each constant that a position may refer to, and where it is."""

    def placed_in(self, text: str) -> str:
        """IR with the block added, and its addresses filled in."""

        def address(offset: int) -> str:
            return f"getelementptr (i8, ptr {heap.CONSTANTS}, i64 {offset})"

        near, far = (memoryview(image.data + bytes(8)).cast("q") for image in self._images)
        words = [
            f"i64 {word}" if word == other else f"ptr {address(word)}"
            for word, other in zip(near, far, strict=True)
        ]
        text = re.sub(rf"{heap.CONSTANTS}\.(\d+)", lambda found: address(self._offsets[int(found[1])]), text)
        block = f"{heap.CONSTANTS} = global {initialiser(words)}, align 8"
        return f"{block}\n{text.replace(heap.CONSTANTS_SIZE, str(8 * len(words)))}"
