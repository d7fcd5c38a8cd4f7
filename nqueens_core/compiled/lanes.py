"""A vector of 128 one-byte lanes as a Numba type. This is the only LLVM in the project.

The IR names no instruction set. A `Width` says how the lanes are cut into registers, and LLVM picks
the host's instructions for registers of that size, or plain ones where it has none.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from llvmlite.binding import get_process_triple
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import models, overload, register_model

LANES = 128
LANE_BITS = 8
WORD = 64
WORDS = LANES * LANE_BITS // WORD
SQUARE = 16  # lanes are transposed in squares of this side, which every instruction set can shuffle

HAS_NEON = get_process_triple().startswith(("aarch64", "arm64"))

Width = tuple[int, ...]
Typed = tuple[Any, Callable[..., Any]]

I1, I8, I32, I64 = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64)


def intrinsic(definition: Callable[..., Typed]) -> Callable[..., Any]:
    """A function for kernels to call. Its definition takes the arguments' types, and returns a signature and code."""
    return cast(Callable[..., Any], numba_intrinsic(definition))


def width_of(register_bits: int) -> Width:
    """One item a register: a tuple's length is part of its Numba type, so each width is compiled apart."""
    return (register_bits,) * (LANES * LANE_BITS // register_bits)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, registers: int) -> None:
        self.registers = registers
        self.register = ir.VectorType(I8, LANES // registers)
        self.layout = ir.ArrayType(self.register, registers)
        super().__init__(f"lanes in {registers} registers")


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.layout))


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _pointer(builder: Any, data: Any, index: Any, target: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), target.as_pointer())


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    name = f"llvm.{name}.v{kind.count}i{kind.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(order))(order))


def _lanewise(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Code that applies `operation` to the operands' matching registers."""

    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        registers = zip(*(cgutils.unpack_tuple(builder, operand) for operand in operands), strict=True)
        return cgutils.pack_array(builder, [operation(builder, *matching) for matching in registers])

    return emit


@intrinsic
def zeros(_: Any, width: Any) -> Typed:
    lanes = Lanes(len(width))
    return lanes(width), lambda *_: lanes.layout(None)


@intrinsic
def load(_: Any, array: Any, offset: Any, width: Any) -> Typed:
    """The lanes that start `offset` items into a contiguous array."""
    lanes = Lanes(len(width))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = _pointer(builder, _data(context, builder, array, arguments[0]), arguments[1], lanes.register)
        registers = [builder.load(builder.gep(first, [I64(i)]), align=1) for i in range(lanes.registers)]
        return cgutils.pack_array(builder, registers)

    return lanes(array, types.int64, width), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        first = _pointer(builder, _data(context, builder, array, arguments[0]), arguments[1], lanes.register)
        for i, register in enumerate(cgutils.unpack_tuple(builder, arguments[2])):
            builder.store(register, builder.gep(first, [I64(i)]), align=1)

    return types.none(array, types.int64, lanes), emit


@intrinsic
def bits_in_each(_: Any, lanes: Any) -> Typed:
    return lanes(lanes), _lanewise(lambda builder, register: _call(builder, "ctpop", register))


def _squeeze_with_neon(builder: Any, registers: list[Any]) -> Any:
    """One byte a word, zero only where the word is: 7 instructions, where LLVM's own comparison takes 17."""
    for bits in (32, 16, 8):
        kind = ir.VectorType(ir.IntType(bits), 128 // bits)
        registers = [builder.bitcast(register, kind) for register in registers]
        pairs = zip(registers[::2], registers[1::2], strict=True)
        registers = [_call(builder, "aarch64.neon.umaxp", *pair) for pair in pairs]
    return registers[0]


@intrinsic
def nonzero_words(_: Any, lanes: Any) -> Typed:
    """Sixteen bits, one for each 64-bit word of the lanes, set where the word is not zero."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        registers = cgutils.unpack_tuple(builder, arguments[0])
        if HAS_NEON and lanes.register.count == SQUARE:
            words = [_squeeze_with_neon(builder, registers)]
        else:
            words = [builder.bitcast(part, ir.VectorType(I64, WORDS // len(registers))) for part in registers]
        flags = [builder.icmp_unsigned("!=", part, part.type(None)) for part in words]
        while len(flags) > 1:
            both = list(range(2 * flags[0].type.count))
            flags = [_shuffle(builder, *pair, both) for pair in zip(flags[::2], flags[1::2], strict=True)]
        return builder.bitcast(flags[0], ir.IntType(WORDS))

    return types.uint16(lanes), emit


def _define(python_operator: Any, operation: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, first: Any, second: Any) -> Typed:
        return first(first, first), _lanewise(operation)

    overload(python_operator)(lambda x, y: (lambda x, y: apply(x, y)) if isinstance(x, Lanes) and x == y else None)


_define(operator.and_, lambda builder, x, y: builder.and_(x, y))
_define(operator.add, lambda builder, x, y: _call(builder, "uadd.sat", x, y))  # sticks at 255, never wraps


@intrinsic
def add_transposed(_: Any, table: Any, rows: Any, column: Any, tallies: Any, width: Any) -> Typed:
    """table[rows[lane], column + i] += tallies[column + i, lane] for i < SQUARE, over one register of lanes.

    `table` and `tallies` are flat, `rows` holds offsets into `table`, and both `rows` and `tallies`
    start at the register's first lane. A sum sticks at the largest value of the table's type.
    """
    register = Lanes(len(width)).register
    sums = ir.VectorType(ir.IntType(table.dtype.bitwidth), SQUARE)
    squares = range(0, register.count, SQUARE)
    low = [square + i + second for square in squares for i in range(SQUARE // 2) for second in (0, register.count)]
    high = [i + SQUARE // 2 for i in low]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cells, offsets, source = (_data(context, builder, signature.args[i], arguments[i]) for i in (0, 1, 3))
        cells = builder.gep(cells, [arguments[2]])
        source = builder.gep(source, [builder.mul(arguments[2], I64(LANES))])
        lines = [builder.load(_pointer(builder, source, I64(i * LANES), register), align=1) for i in range(SQUARE)]
        for _ in range(4):  # four perfect shuffles transpose a square of 16
            pairs = zip(lines[: SQUARE // 2], lines[SQUARE // 2 :], strict=True)
            lines = [_shuffle(builder, *pair, order) for pair in pairs for order in (low, high)]
        for square in squares:
            for i, line in enumerate(lines):
                addend = builder.zext(_shuffle(builder, line, line, list(range(square, square + SQUARE))), sums)
                target = _pointer(builder, cells, builder.load(builder.gep(offsets, [I64(square + i)])), sums)
                builder.store(_call(builder, "uadd.sat", builder.load(target, align=1), addend), target, align=1)

    return types.none(table, rows, types.int64, tallies, width), emit


@intrinsic
def lowest_bit(_: Any, word: Any) -> Typed:
    """The position of the lowest set bit of a word that is not zero."""
    return types.int64(types.int64), lambda context, builder, signature, words: builder.cttz(words[0], I1(1))


@intrinsic
def bit_count(_: Any, word: Any) -> Typed:
    return types.int64(types.int64), lambda context, builder, signature, words: builder.ctpop(words[0])
