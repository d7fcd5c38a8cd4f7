"""Steps for copying long runs of words."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nqueens_core.compiled.lanes import Lanes
from nqueens_core.compiled.llvm import I8, I32, I64, Typed, data_of, intrinsic, pointer, repeated

COPIED = 16  # words


@intrinsic
def copy_flipped(_: Any, source: Any, first: Any, bits: Any, target: Any, to: Any, width: Any) -> Typed:
    """Copy COPIED words, and flip these bits of each. A fixed number spares a loop the branches on its last few."""
    register = ir.VectorType(I64, Lanes(width).register.count // 8)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def registers_of(kind: Any, array: Any, word: Any) -> list[Any]:
            start = pointer(builder, data_of(context, builder, kind, array), word, register)
            return [builder.gep(start, [I64(i)]) for i in range(COPIED // register.count)]

        flipped = repeated(builder, arguments[2], register)
        loaded = [builder.load(place, align=1) for place in registers_of(source, *arguments[:2])]
        for words, place in zip(loaded, registers_of(target, *arguments[3:5]), strict=True):
            builder.store(builder.xor(words, flipped), place, align=1)

    return types.none(source, types.int64, types.int64, target, types.int64, width), emit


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
