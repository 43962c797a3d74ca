"""The vector operations that only the forest needs.

The forest searches eight genes at once, one in each lane. Memory is reached through bare
pointers, since numba's arrays cost a reference count at each call and a sign test at each index.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pybiomark._kernels.lanes import (
    INDEX,
    LANES,
    Lanes,
    Typed,
    address,
    operation,
    repeat,
    unpacked,
)

WORD = 64
"""How many samples one bit mask covers."""


def _row(builder: Any, pointer: Any, row: Any) -> Any:
    return address(builder, pointer, builder.mul(row, row.type(LANES)))


@intrinsic
def pointers(_: Any, record: Any) -> Typed:
    """A named tuple with pointers in place of its C-ordered arrays, which must outlive it."""
    if any(isinstance(t, types.Array) and t.layout != "C" for t in record):
        raise TypeError("Only an array in C order can be read through a pointer.")
    kinds = [types.CPointer(t.dtype) if isinstance(t, types.Array) else t for t in record]
    result = types.BaseTuple.from_types(kinds, record.instance_class)

    def write(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.make_tuple(builder, result, unpacked(context, builder, record, arguments[0]))

    return result(record), write


@operation(Lanes)
def load_row(builder: Any, table: Any, row: Any) -> Any:
    """A row of a table with eight columns."""
    return builder.load(_row(builder, table, row), align=4)


@operation(types.none)
def store_row(builder: Any, table: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, _row(builder, table, row), align=4)


@intrinsic
def gather(_: Any, pointer: Any, start: Any, offsets: Any) -> Typed:
    """`pointer[start + offset]` for each lane's offset."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, start, offsets = arguments
        lanes = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in map(INDEX, range(LANES)):
            origin = builder.gep(table, [builder.extract_element(offsets, lane)])
            lanes = builder.insert_element(lanes, builder.load(builder.gep(origin, [start])), lane)
        return lanes

    return Lanes(pointer.dtype)(pointer, types.int64, offsets), write


def network(pairs: Sequence[tuple[int, int]]) -> Any:
    """A function of an int32 table and a tuple of its blocks of eight rows, which are numbered
    through from 0. It puts each pair of rows in order, lane by lane, in registers."""

    def exchange(_: Any, pointer: Any, blocks: Any) -> Typed:
        def write(_: Any, builder: Any, __: Any, arguments: Any) -> None:
            places = [
                _row(builder, arguments[0], builder.add(builder.shl(b, b.type(3)), b.type(row)))
                for b in cgutils.unpack_tuple(builder, arguments[1])
                for row in range(8)
            ]
            last_use = {row: step for step, pair in enumerate(pairs) for row in pair}
            rows: dict[int, Any] = {}
            for step, (i, j) in enumerate(pairs):
                a, b = (rows[k] if k in rows else builder.load(places[k], align=4) for k in (i, j))
                is_less = builder.icmp_signed("<", a, b)
                rows[i], rows[j] = builder.select(is_less, a, b), builder.select(is_less, b, a)
                for k in (i, j):
                    if last_use[k] == step:
                        builder.store(rows[k], places[k], align=4)

        return types.void(pointer, blocks), write

    return intrinsic(exchange)


@intrinsic
def at_most(_: Any, values: Any, start: Any, threshold: Any) -> Typed:
    """A bit for each of the 64 values from `start`: whether it is at most `threshold`."""

    def write(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        run = builder.load(address(builder, arguments[0], arguments[1], WORD), align=8)
        flags = builder.fcmp_ordered("<=", run, repeat(builder, arguments[2], WORD))
        return builder.bitcast(flags, ir.IntType(WORD))

    return types.uint64(values, types.int64, types.float64), write


@intrinsic
def add_bits(_: Any, counts: Any, start: Any, bits: Any) -> Typed:
    """Add each of 64 bits to its own count, from `start`."""

    def write(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        place = address(builder, arguments[0], arguments[1], WORD)
        flags = builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), WORD))
        before = builder.load(place, align=1)
        builder.store(builder.add(before, builder.zext(flags, before.type)), place, align=1)

    return types.void(counts, types.int64, types.uint64), write
