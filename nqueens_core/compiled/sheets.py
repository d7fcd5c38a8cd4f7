"""Vector steps on sheets. A *sheet* is eight 64-bit words on their side: 64 bytes, each with one bit of each word.

The vectors here are one register of `Lanes`. Every 16 lanes of it belong to one sheet, so a wider register works on
two or four sheets at once.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nqueens_core.compiled.compiler import helper
from nqueens_core.compiled.instructions import has
from nqueens_core.compiled.lanes import LANES, Lanes, Width, add_into
from nqueens_core.compiled.llvm import (
    I8,
    I32,
    I64,
    SQUARE,
    Typed,
    call,
    data_of,
    intrinsic,
    joined,
    parts_of,
    pointer,
    shuffle,
    swap_bits,
    transposed,
)

SHEET = 8  # words

# LLVM has no portable name for `pick`. Widest first: the CPU feature, its lanes and its instruction.
_PICKERS = (
    ("avx512bw", 64, "x86.avx512.pshuf.b.512"),
    ("avx2", 32, "x86.avx2.pshuf.b"),
    ("ssse3", 16, "x86.ssse3.pshuf.b.128"),
    ("neon", 16, "aarch64.neon.tbl1.v16i8"),
)


@helper
def lanes_in(width: Width) -> int:
    return LANES // len(width)


@helper
def words_in(width: Width) -> int:
    """How many words the sheets of one register stand for."""
    return lanes_in(width) // SQUARE * SHEET


def bit_for_byte(byte: int) -> int:
    """The bit of each word that `slice_words` puts in this byte of a sheet."""
    return byte % 8 * 8 + (0, 2, 1, 3, 4, 6, 5, 7)[byte // 8]


@intrinsic
def slice_words(_: Any, words: Any, first: Any, sheets: Any, offset: Any, width: Any) -> Typed:
    """Turn `words_in(width)` words into sheets, which take as much room. Both arrays hold 64-bit items.

    Each sheet takes two words of each register as it was loaded, so the words do not keep their order.
    """
    count = Lanes(width).register.count // SQUARE
    register, run = ir.VectorType(I64, 2 * count), ir.VectorType(I64, 2)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source = pointer(builder, data_of(context, builder, words, arguments[0]), arguments[1], register)
        target = pointer(builder, data_of(context, builder, sheets, arguments[2]), arguments[3], run)
        a, b, c, d = (builder.load(builder.gep(source, [I64(i)]), align=1) for i in range(4))
        # Three rounds of swaps transpose each 8 x 8 square of bits.
        (a, c), (b, d) = swap_bits(builder, a, c, 4), swap_bits(builder, b, d, 4)
        done: list[Any] = []
        for pair in (swap_bits(builder, a, b, 2), swap_bits(builder, c, d, 2)):
            even_words = [2 * sheet + other for sheet in range(count) for other in (0, 2 * count)]
            even, odd = (shuffle(builder, *pair, [i + parity for i in even_words]) for parity in (0, 1))
            done += swap_bits(builder, even, odd, 1)
        for i, runs in enumerate(done):
            for sheet, part in enumerate(parts_of(builder, runs, run.count)):
                builder.store(part, builder.gep(target, [I64(len(done) * sheet + i)]), align=1)

    return types.none(words, types.int64, sheets, types.int64, width), emit


@intrinsic
def append_without(_: Any, words: Any, first: Any, bits: Any, stop: Any, width: Any) -> Typed:
    """Of the eight words from `first`, write from `stop` on those that have all of `bits`, less those bits.

    Returns the new stop. Eight words may be written whatever it is, which spares a branch on each.
    """
    in_register = Lanes(width).register.count // 8
    by_vector = in_register == 8 or (in_register == 4 and has("avx2"))
    step, append = (in_register, _append_by_vector) if by_vector else (2, _append_one_by_one)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, position = data_of(context, builder, words, arguments[0]), arguments[3]
        for i in range(0, SHEET, step):
            source = builder.gep(data, [builder.add(arguments[1], I64(i))])
            position = append(builder, source, step, arguments[2], data, position)
        return position

    return types.int64(words, types.int64, types.int64, types.int64, width), emit


def _append_one_by_one(builder: Any, source: Any, count: int, bits: Any, data: Any, position: Any) -> Any:
    for word in [builder.load(builder.gep(source, [I64(i)])) for i in range(count)]:
        builder.store(builder.xor(word, bits), builder.gep(data, [position]))
        has_them = builder.icmp_unsigned("==", builder.and_(bits, builder.not_(word)), I64(0))
        position = builder.add(position, builder.zext(has_them, I64))
    return position


def _append_by_vector(builder: Any, source: Any, count: int, bits: Any, data: Any, position: Any) -> Any:
    kind = ir.VectorType(I64, count)
    words, needed = builder.load(pointer(builder, source, I64(0), kind), align=1), kind(None)
    needed = shuffle(builder, builder.insert_element(needed, bits, I32(0)), needed, [0] * count)
    have_them = builder.icmp_unsigned("==", builder.and_(needed, builder.not_(words)), kind(None))
    chosen = builder.zext(builder.bitcast(have_them, ir.IntType(count)), I64)
    words = builder.xor(words, needed)
    if count == 8:
        packed = call(builder, "experimental.vector.compress", words, have_them, kind(ir.Undefined))
    else:  # AVX2 has no such instruction, so a table gives the order of the 32-bit halves for each choice of words
        halves = ir.VectorType(I32, 8)
        orders = [[half for half in range(8) if choice >> half // 2 & 1] for choice in range(16)]
        table = ir.ArrayType(halves, 16)([halves(order + [0] * (8 - len(order))) for order in orders])
        table = cgutils.global_constant(builder, builder.module.get_unique_name("orders"), table)
        order = builder.load(builder.gep(table, [I64(0), chosen]))
        packed = call(builder, "x86.avx2.permd", builder.bitcast(words, halves), order, typed_name=False)
    builder.store(packed, pointer(builder, data, position, packed.type), align=1)
    return builder.add(position, builder.ctpop(chosen))


def _loader(width: Any, array: Any, stride: int) -> Typed:
    """Code that fills a register with runs of 16 bytes, which start `stride` bytes apart."""
    lanes, run = Lanes(width, registers=1), ir.VectorType(I8, SQUARE)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = pointer(builder, data_of(context, builder, array, arguments[0]), I64(0), I8)
        first = builder.gep(first, [arguments[1]])
        starts = (I64(i * stride) for i in range(lanes.register.count // SQUARE))
        register = joined(builder, [builder.load(pointer(builder, first, at, run), align=1) for at in starts])
        return cgutils.pack_array(builder, [register])

    return lanes(array, types.int64, width), emit


@intrinsic
def load_from_sheets(_: Any, array: Any, byte: Any, width: Any) -> Typed:
    """Sixteen bytes of one sheet, then the same sixteen of each next sheet that the register has room for."""
    return _loader(width, array, 8 * SHEET)


@intrinsic
def load_repeated(_: Any, array: Any, byte: Any, width: Any) -> Typed:
    """The same sixteen bytes for each sheet."""
    return _loader(width, array, 0)


def _pick_lane_by_lane(builder: Any, source: Any, choices: Any) -> Any:
    picked = source
    for lane in range(SQUARE):
        choice = builder.extract_element(choices, I32(lane))
        picked = builder.insert_element(picked, builder.extract_element(source, choice), I32(lane))
    return picked


@intrinsic
def pick(_: Any, source: Any, choices: Any) -> Typed:
    """Lane i takes lane choices[i] of `source`, among the 16 lanes of its own sheet."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        usable = ((size, name) for feature, size, name in _PICKERS if has(feature) and size <= source.register.count)
        size, name = next(usable, (SQUARE, None))
        pairs = zip(*(parts_of(builder, builder.extract_value(lanes, 0), size) for lanes in arguments), strict=True)
        parts = [
            call(builder, name, *pair, typed_name=False) if name else _pick_lane_by_lane(builder, *pair)
            for pair in pairs
        ]
        return cgutils.pack_array(builder, [joined(builder, parts)])

    return source(source, source), emit


def _adder(sums: Any, lanes: Any, size: int) -> Typed:
    """Code that adds each run of `size` lanes to the same `size` items, which stick at their largest value."""
    kind = ir.VectorType(ir.IntType(sums.dtype.bitwidth), size)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target = pointer(builder, data_of(context, builder, sums, arguments[0]), arguments[1], kind)
        total = builder.zext(builder.extract_value(arguments[2], 0), ir.VectorType(kind.element, lanes.register.count))
        while total.type.count > size:
            total = builder.add(*parts_of(builder, total, total.type.count // 2))
        add_into(builder, target, total)

    return types.none(sums, types.int64, lanes), emit


@intrinsic
def add_sheets(_: Any, sums: Any, offset: Any, lanes: Any) -> Typed:
    """Add each sheet's 16 lanes to the same 16 items of `sums`."""
    return _adder(sums, lanes, SQUARE)


@intrinsic
def add_half_sheets(_: Any, sums: Any, offset: Any, lanes: Any) -> Typed:
    """Add both halves of each sheet's lanes to the same 8 items of `sums`."""
    return _adder(sums, lanes, SQUARE // 2)


@intrinsic
def add_by_lane(_: Any, table: Any, rows: Any, first: Any, counts: Any, offset: Any) -> Typed:
    """Move counts[first + i, offset + lane] to table[rows[offset + lane], first + i], for i and lane under 8.

    A row of `counts` has 16 items, and zeros are left there. A sum sticks at the largest value of the table's type.
    """
    side = SQUARE // 2
    line = ir.VectorType(ir.IntType(table.dtype.bitwidth), side)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        cells = context.make_array(table)(context, builder, arguments[0])
        corner, row_length = builder.gep(cells.data, [arguments[2]]), builder.extract_value(cells.shape, 1)
        start = builder.add(builder.mul(arguments[2], I64(SQUARE)), arguments[4])
        square = builder.gep(data_of(context, builder, counts, arguments[3]), [start])
        sources = [pointer(builder, square, I64(i * SQUARE), line) for i in range(side)]
        lines = [builder.load(source, align=1) for source in sources]
        for source in sources:
            builder.store(line(None), source, align=1)
        row_of_lane = builder.gep(data_of(context, builder, rows, arguments[1]), [arguments[4]])
        for lane, turned in enumerate(transposed(builder, lines)):
            row = builder.mul(builder.load(builder.gep(row_of_lane, [I64(lane)])), row_length)
            add_into(builder, pointer(builder, corner, row, line), turned)

    return types.none(table, rows, types.int64, counts, types.int64), emit
