"""Arithmetic with Python's meaning. Where machine arithmetic would differ, the code faults instead."""

import enum

from plywise.compiler.layout import EXACT_FLOATS
from plywise.compiler.library.numbers import arithmetic
from plywise.compiler.lowering import types as t
from plywise.compiler.lowering.arithmetic import widths
from plywise.compiler.lowering.arithmetic.integers import INSTRUCTIONS, Integers, literal
from plywise.compiler.lowering.core.context import UNLIKELY, USES_NUMPY, Context, Error
from plywise.compiler.lowering.core.convert import OVERFLOW, convert, exact_float, materialise
from plywise.compiler.lowering.core.flow import branch, choose, dispatch
from plywise.compiler.lowering.core.inference import runtime
from plywise.compiler.lowering.core.ir import float_operand, zero

BY_ZERO = "division by zero"
NUMERIC = (*t.BOOLS, t.BITS, t.FLOAT, t.NUMBER)
REAL = (t.FLOAT, t.NUMBER)
SIGNED_TESTS = {"==": "eq", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
FLOAT_TESTS = {"==": "oeq", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}
INFINITY = float_operand(float("inf"))


def is_number(kind: t.Type) -> bool:
    """Whether values of a type take part in arithmetic."""
    kind = runtime(kind)
    if isinstance(kind, t.Member):
        return issubclass(kind.cls, int)
    return isinstance(kind, t.Int | t.Wide) or kind in NUMERIC


def plain(cx: Context, value: t.Value) -> t.Value:
    """The value itself, or the int or str that a member of an `IntEnum` or `StrEnum` stands for."""
    kind = runtime(value.type)
    if not isinstance(kind, t.Member) or not issubclass(kind.cls, int | str):
        return value
    if isinstance(value.obj, enum.Enum):
        return t.constant(value.obj.value)
    return value_of_member(cx, value)


def value_of_member(cx: Context, member: t.Value) -> t.Value:
    """The value of an enum's member that varies."""
    assert isinstance(member.type, t.Member)
    values = [each._value_ for each in t.members_of(member.type.cls)]
    are_small = all(type(value) is int and abs(value) < t.MAX_INT for value in values)
    if are_small and values == list(range(values[0], values[0] + len(values))):
        return t.integer(cx.op(f"add i64 {member.part}, {values[0]}"))
    return choose(cx, member.part, list(map(t.constant, values)), lambda option: option)


def as_number(cx: Context, value: t.Value) -> t.Value:
    """A number as operands."""
    if type(value.obj) is int and not is_number(value.type):
        cx.refuse(f"a constant has {t.MAX_BITS} bits or more", "split it into a list of smaller ones")
    if not is_number(value.type):
        cx.fail(f"{t.describe(value.type)} is used as a number")
    return materialise(cx, plain(cx, value))


def as_index(cx: Context, value: t.Value) -> str:
    """The 64-bit operand of an integer of any kind."""
    if isinstance(value.type, t.Union):
        return dispatch(cx, value, lambda option: t.integer(as_index(cx, option))).part
    value = as_number(cx, value)
    if value.type == t.NUMBER:
        cx.refuse("this value is sometimes a float, and is used as an integer", "wrap it in int()")
    if value.type == t.BITS:
        cx.check(f"icmp slt i64 {value.part}, 0", OVERFLOW)
        return value.part
    return convert(cx, value, t.INT).part


def as_bits(cx: Context, value: t.Value) -> str:
    """The low 64 bits of an integer of any kind."""
    value = as_number(cx, value)
    if isinstance(value.type, t.Wide):
        return Integers(cx, value.type.bits).low_word(value.part)
    return value.part if value.type == t.BITS else as_index(cx, value)


def as_wide(cx: Context, value: t.Value, bits: int = t.WIDE.bits) -> str:
    """An integer of any kind as an operand of several words."""
    value = as_number(cx, value)
    if value.type == t.BITS:
        return cx.op(f"zext i64 {value.part} to i{bits}")
    if value.type not in REAL and widths.bits_of(value.type) <= bits and literal(value.part) is not None:
        return value.part
    return convert(cx, value, t.Wide(bits)).part


def as_float(cx: Context, value: t.Value) -> str:
    """The float that equals a number."""
    value = as_number(cx, value)
    return value.part if value.type in REAL else exact_float(cx, as_index(cx, value))


def calculate(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """Apply a binary operator to two numbers."""
    if isinstance(runtime(left.type), t.Member) and runtime(right.type) == t.BITS:
        cx.refuse("an enum on the left of a Bitboard gives a plain int", "put the Bitboard first")
    site = widths.site_of_shift(cx, right) if operator == "<<" else widths.site_of(cx, operator)
    left, right = as_number(cx, left), as_number(cx, right)
    kinds = left.type, right.type
    _check_right_side(cx, operator, left, right)
    if operator == "/" or left.type in REAL or right.type in REAL:
        return _with_floats(cx, operator, left, right)
    if operator == "**":
        sides = [side if isinstance(side.type, t.Int) else to_int(cx, side) for side in (left, right)]
        return cx.call(arithmetic.power, *sides)
    if left.type == t.BITS or (right.type == t.BITS and operator in INSTRUCTIONS):
        return _with_bits(cx, operator, left, right)
    if left.type in t.BOOLS and right.type in t.BOOLS:
        if operator in "&|^":
            either = cx.op(f"{INSTRUCTIONS[operator]} i1 {left.part}, {right.part}")
            return t.Value(t.NUMPY_BOOL if t.NUMPY_BOOL in kinds else t.BOOL, (either,))
        _refuse_numpy_bools(cx, *kinds)
    if not any(map(is_numpy, kinds)):
        return _with_ints(cx, operator, left, right, site)
    kind, parts = _result_range(*kinds), (as_index(cx, left), as_index(cx, right))
    result = Integers(cx, 64).apply(operator, *parts)
    for part in (*parts, result):
        fit_range(cx, part, kind)
    return t.Value(kind, (result,))


def negative(cx: Context, value: t.Value) -> t.Value:
    """`-value`."""
    value = as_number(cx, value)
    if value.type in REAL:
        return t.Value(value.type, (cx.op(f"fneg double {value.part}"),))
    _refuse_numpy_bools(cx, value.type)
    return calculate(cx, "-", t.constant(0), value)


def positive(cx: Context, value: t.Value) -> t.Value:
    """`+value`, which makes a plain int of a bool or a Bitboard."""
    value = as_number(cx, value)
    _refuse_numpy_bools(cx, value.type)
    return to_int(cx, value) if value.type in (t.BOOL, t.BITS) else value


def invert(cx: Context, value: t.Value) -> t.Value:
    """`~value`."""
    _refuse_numpy_bools(cx, runtime(value.type))
    if isinstance(kind := runtime(value.type), t.Int) and kind.low == 0:
        cx.refuse("~ is used on an unsigned integer of NumPy's", "wrap it in int()")
    return calculate(cx, "^", value, t.constant(-1))


def compare_numbers(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    """Compare two numbers exactly."""
    left, right = as_number(cx, left), as_number(cx, right)
    has_numpy = any(may_be_numpy(cx, side.type) for side in (left, right))
    return t.Value(t.NUMPY_BOOL if has_numpy else t.BOOL, _compared(cx, operator, left, right).parts)


def is_numpy(kind: t.Type) -> bool:
    """Whether an integer or bool may be one of NumPy's."""
    return kind == t.NUMPY_BOOL or (isinstance(kind, t.Int) and kind.numpy)


def may_be_numpy(cx: Context, kind: t.Type) -> bool:
    """Like `is_numpy`, for floats too."""
    return is_numpy(kind) or (kind in REAL and USES_NUMPY in cx.facts.parameters)


def _compared(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    test, kinds = SIGNED_TESTS[operator], {left.type, right.type}
    if kinds.intersection(REAL):
        return cx.test(f"fcmp {FLOAT_TESTS[operator]} double {as_float(cx, left)}, {as_float(cx, right)}")
    if kinds == {t.BITS}:
        return cx.test(f"icmp {test.replace('s', 'u')} i64 {left.part}, {right.part}")
    if (bits := widths.bits_of(*kinds, t.WIDE if t.BITS in kinds else t.INT)) > 64:
        return cx.test(f"icmp {test} i{bits} {as_wide(cx, left, bits)}, {as_wide(cx, right, bits)}")
    return cx.test(f"icmp {test} i64 {as_index(cx, left)}, {as_index(cx, right)}")


def fit_range(cx: Context, part: str, kind: t.Int) -> None:
    """Fault where one of NumPy's narrow integers would wrap around or raise."""
    if kind.high < t.MAX_INT:
        above_low = cx.op(f"sub i64 {part}, {kind.low}")
        cx.check(f"icmp ugt i64 {above_low}, {kind.high - kind.low}", "a NumPy integer overflows")


def magnitude(cx: Context, part: str) -> str:
    """The absolute value of a float operand."""
    return cx.intrinsic("double", "llvm.fabs.f64", f"double {part}")


def math_function(cx: Context, name: str, *arguments: t.Value) -> t.Value:
    """Call the C library, as Python does. Python raises where the result is not finite."""
    operands = [f"double {as_float(cx, argument)}" for argument in arguments]
    if name == "sqrt":  # Every processor rounds it correctly, as every C library does.
        result = cx.intrinsic("double", "llvm.sqrt.f64", *operands)
    else:
        result = cx.intrinsic(
            "double", name, *operands, attributes="nobuiltin nounwind willreturn memory(none)"
        )
    cx.check(f"fcmp ueq double {magnitude(cx, result)}, {INFINITY}", f"{name} has no finite result")
    return t.real(result)


def _check_right_side(cx: Context, operator: str, left: t.Value, right: t.Value) -> None:
    """Fault on a divisor of zero or a negative shift count. Python raises on these, and NumPy does not."""

    def unless_numpy(error: Error) -> Error:
        return None if may_be_numpy(cx, left.type) or may_be_numpy(cx, right.type) else error

    (slot,) = right.type.slots
    if operator in ("/", "//", "%"):
        is_zero = f"{'fcmp oeq' if right.type in REAL else 'icmp eq'} {slot} {right.part}, {zero(slot)}"
        cx.check(is_zero, BY_ZERO, error=unless_numpy(ZeroDivisionError))
    elif operator in ("<<", ">>") and isinstance(right.type, t.Int | t.Wide) and left.type not in REAL:
        is_negative = f"icmp slt {slot} {right.part}, 0"
        cx.check(is_negative, "a shift count is negative", error=unless_numpy(ValueError))


def _refuse_numpy_bools(cx: Context, *kinds: t.Type) -> None:
    if t.NUMPY_BOOL in kinds:
        cx.refuse(
            "arithmetic on bools alone means one thing in Python and another in NumPy", "wrap one in int()"
        )


def _result_range(*kinds: t.Type) -> t.Int:
    ints = [kind for kind in kinds if isinstance(kind, t.Int)] or [t.INT]
    if any(kind.firm for kind in ints):
        return t.Int(firm=True, numpy=True)
    low, high = max(kind.low for kind in ints), min(kind.high for kind in ints)
    return t.Int(low, high, numpy=any(map(is_numpy, kinds)))


def _with_floats(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    first, second = as_float(cx, left), as_float(cx, right)
    kind = t.FLOAT if operator == "/" or t.FLOAT in (left.type, right.type) else t.NUMBER
    floats = t.real(first), t.real(second)
    if operator == "**":
        result = math_function(cx, "pow", *floats).part
    elif operator in ("//", "%"):
        both = materialise(cx, cx.call(arithmetic.float_divmod, *floats))
        result = both.parts[operator == "%"]
    elif operator in "+-*/":
        result = cx.op(f"f{INSTRUCTIONS.get(operator, 'div')} double {first}, {second}")
    else:
        if t.FLOAT in (left.type, right.type):
            cx.fail(f"{operator} is used on a float", error=TypeError)
        cx.refuse(f"{operator} is used on a value that can be a float", "wrap the value in int()")
    if kind == t.NUMBER:  # Python may have had two ints here, and would not have rounded.
        size = magnitude(cx, result)
        large = cx.op(f"fcmp oge double {size}, {float_operand(EXACT_FLOATS)}")
        finite = cx.op(f"fcmp one double {size}, {INFINITY}")
        cx.check(f"and i1 {large}, {finite}", "an integer is too large to mix with floats")
    return t.Value(kind, (result,))


def _with_bits(cx: Context, operator: str, left: t.Value, right: t.Value) -> t.Value:
    if is_numpy(left.type) or is_numpy(right.type):
        cx.refuse("a Bitboard meets one of NumPy's integers", "wrap that in int()")
    if left.type == t.BOOL:
        cx.refuse("a bool on the left of a Bitboard gives a plain int", "put the Bitboard first")
    first = as_bits(cx, left)
    if operator in INSTRUCTIONS:
        return t.bitboard(cx.op(f"{INSTRUCTIONS[operator]} i64 {first}, {as_bits(cx, right)}"))
    if operator in ("//", "%"):
        divisor = right.part if right.type == t.BITS else as_index(cx, right)
        if right.type != t.BITS:
            cx.check(f"icmp slt i64 {divisor}, 0", "a Bitboard is divided by a negative number")
        return t.bitboard(cx.op(f"{'udiv' if operator == '//' else 'urem'} i64 {first}, {divisor}"))
    count = as_index(cx, right)
    shifted = cx.op(f"{'shl' if operator == '<<' else 'lshr'} i64 {first}, {count}")
    return t.bitboard(cx.select(f"icmp ult i64 {count}, 64", shifted, 0))


def _with_ints(cx: Context, operator: str, left: t.Value, right: t.Value, site: str) -> t.Value:
    """An operator on Python's own integers, in as many bits as this site has been found to need."""
    bits = widths.bits_of(left.type, right.type)
    if operator in ("&", "|", "^", ">>"):
        widths.note_bitboard(cx, bits)
    if operator not in ("&", "|", "^", ">>") or t.BITS in (left.type, right.type):
        bits = widths.width_at(cx, site, bits)
    integers = Integers(cx, bits, site)
    result = integers.apply(operator, *(_in_bits(cx, side, bits, site) for side in (left, right)))
    is_masked = operator == "&" and any(side.type == t.INT and side.part.isdigit() for side in (left, right))
    if cx.checked and (is_masked or (operator == "%" and right.type == t.INT)):
        return t.integer(integers.low_word(result))
    return t.Value(integers.kind, (result,))


def _in_bits(cx: Context, value: t.Value, bits: int, site: str) -> str:
    if bits > 64:
        return as_wide(cx, value, bits)
    if value.type == t.BITS:
        cx.check(f"icmp slt i64 {value.part}, 0", OVERFLOW, remedy=widths.remedy(site, 64))
        return value.part
    return as_index(cx, value)


def wrap_around(cx: Context, number: t.Value, size: t.Value) -> t.Value:
    """`number % size` for ints, where the number is likely to lie from 0 to twice the size."""
    part, limit = as_index(cx, number), as_index(cx, size)
    if limit.isdigit() and int(limit).bit_count() == 1:
        return calculate(cx, "%", number, size)
    step = cx.select(f"icmp sge i64 {part}, {limit}", limit, 0)
    near = cx.op(f"sub i64 {part}, {step}")
    is_beyond = cx.op(f"icmp uge i64 {near}, {limit}")
    is_far = cx.test(f"or i1 {is_beyond}, {cx.op(f'icmp slt i64 {limit}, 0')}")
    rest = branch(cx, is_far, lambda: calculate(cx, "%", number, size), lambda: t.integer(near), UNLIKELY)
    if limit.isdigit():
        cx.intrinsic("void", "llvm.assume", f"i1 {cx.op(f'icmp ult i64 {as_index(cx, rest)}, {limit}')}")
    return rest


def to_int(cx: Context, value: t.Value, rounding: str = "trunc") -> t.Value:
    """`int(value)`, with a float rounded by the named LLVM function."""
    value = as_number(cx, value)
    if isinstance(value.type, t.Wide) and not widths.is_engine(cx):
        return value
    if value.type == t.BITS:
        return _with_ints(cx, "|", t.integer("0"), value, widths.site_of(cx, "int"))
    if value.type not in REAL:
        return t.integer(as_index(cx, value))
    whole = cx.intrinsic("double", f"llvm.{rounding}.f64", f"double {value.part}")
    cx.check(f"fcmp uge double {magnitude(cx, whole)}, {float_operand(2.0**63)}", OVERFLOW)
    return t.integer(cx.op(f"fptosi double {whole} to i64"))
