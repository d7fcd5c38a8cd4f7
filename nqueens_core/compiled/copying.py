"""Copies a fixed number of items at once, whatever their alignment. A caller leaves room for any that it does not need.

That spares a loop the branches on its last few items.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nqueens_core.compiled.lanes import LANE_BITS, Lanes
from nqueens_core.compiled.llvm import I8, I32, I64, Typed, data_of, intrinsic, pointer, shuffle

COPIED = 16  # words


def _copier(
    source: Any, target: Any, count: int, register_bits: int, change: Callable[..., Any]
) -> Callable[..., None]:
    """Code for target[to + i] = change(source[first + i], value), for i under `count`."""
    register = ir.VectorType(ir.IntType(source.dtype.bitwidth), register_bits // source.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def registers_of(kind: Any, array: Any, first: Any) -> list[Any]:
            start = pointer(builder, data_of(context, builder, kind, array), first, register)
            return [builder.gep(start, [I64(i)]) for i in range(count // register.count)]

        items, first, value, copies, to = arguments[:5]
        value = builder.insert_element(register(None), value, I32(0))
        value = shuffle(builder, value, value, [0] * register.count)
        loaded = [builder.load(place, align=1) for place in registers_of(source, items, first)]
        for part, place in zip(loaded, registers_of(target, copies, to), strict=True):
            builder.store(change(builder, part, value), place, align=1)

    return emit


@intrinsic
def copy_flipped(_: Any, source: Any, first: Any, bits: Any, target: Any, to: Any, width: Any) -> Typed:
    """Copy COPIED words, and flip these bits of each."""
    emit = _copier(source, target, COPIED, LANE_BITS * Lanes(width).register.count, ir.IRBuilder.xor)
    return types.none(source, types.int64, source.dtype, target, types.int64, width), emit


@intrinsic
def copy_shifted(_: Any, source: Any, first: Any, addend: Any, target: Any, to: Any) -> Typed:
    """Copy eight 16-bit numbers, and add the same to each."""
    emit = _copier(source, target, 8, 8 * 16, ir.IRBuilder.add)
    return types.none(source, types.int64, source.dtype, target, types.int64), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Typed:
    """Ask for an item to be brought into the nearest cache. An index past the array's end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        item = pointer(builder, data_of(context, builder, array, arguments[0]), arguments[1], I8)
        kind = ir.FunctionType(ir.VoidType(), [item.type, I32, I32, I32])
        to_read, nearest_cache, as_data = I32(0), I32(3), I32(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [item, to_read, nearest_cache, as_data])

    return types.none(array, types.int64), emit
