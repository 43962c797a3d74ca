"""Eight numbers at a time, as LLVM vectors, which compile for whatever processor is at hand.

The forest searches eight genes at once, one in each lane. Memory is reached through bare
pointers, since numba's arrays cost a reference count at each call and a sign test at each index.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
WORD = 64
"""How many samples one bit mask covers."""

_INDEX = ir.IntType(32)
_Typed = tuple[Any, Callable[..., Any]]
"""A signature, and the function that writes its code."""


class Lanes(types.Type):
    """numba's type for eight values of one kind."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _address(builder: Any, pointer: Any, index: Any, width: int = LANES) -> Any:
    vector = ir.VectorType(pointer.type.pointee, width)
    return builder.bitcast(builder.gep(pointer, [index]), vector.as_pointer())


def _row(builder: Any, pointer: Any, row: Any) -> Any:
    return _address(builder, pointer, builder.mul(row, row.type(LANES)))


def _repeated(builder: Any, value: Any, width: int) -> Any:
    blank = ir.VectorType(value.type, width)(ir.Undefined)
    first = builder.insert_element(blank, value, _INDEX(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INDEX, width)(None))


@intrinsic
def pointers(_: Any, record: Any) -> _Typed:
    """A named tuple with pointers in place of its C-ordered arrays, which must outlive it."""
    if any(isinstance(t, types.Array) and t.layout != "C" for t in record):
        raise TypeError("Only an array in C order can be read through a pointer.")
    kinds = [types.CPointer(t.dtype) if isinstance(t, types.Array) else t for t in record]
    result = types.BaseTuple.from_types(kinds, record.instance_class)

    def write(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        fields = [
            context.make_array(t)(context, builder, v).data if isinstance(t, types.Array) else v
            for t, v in zip(record, cgutils.unpack_tuple(builder, arguments[0]), strict=True)
        ]
        return context.make_tuple(builder, result, fields)

    return result(record), write


@intrinsic
def load(_: Any, pointer: Any, row: Any) -> _Typed:
    """A row of a table with eight columns."""
    return Lanes(pointer.dtype)(pointer, types.int64), (
        lambda _, builder, __, arguments: builder.load(_row(builder, *arguments), align=4)
    )


@intrinsic
def store(_: Any, pointer: Any, row: Any, lanes: Any) -> _Typed:
    """Overwrite a row of a table with eight columns."""

    def write(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(builder, *arguments[:2]), align=4)

    return types.void(pointer, types.int64, Lanes(pointer.dtype)), write


@intrinsic
def gather(_: Any, pointer: Any, start: Any, offsets: Any) -> _Typed:
    """`pointer[start + offset]` for each lane's offset."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table, start, offsets = arguments
        lanes = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in map(_INDEX, range(LANES)):
            origin = builder.gep(table, [builder.extract_element(offsets, lane)])
            lanes = builder.insert_element(lanes, builder.load(builder.gep(origin, [start])), lane)
        return lanes

    return Lanes(pointer.dtype)(pointer, types.int64, offsets), write


def _filler(dtype: Any) -> Any:
    def fill(_: Any, value: Any) -> _Typed:
        return Lanes(dtype)(dtype), lambda _, builder, __, v: _repeated(builder, v[0], LANES)

    return intrinsic(fill)


ints, floats = _filler(types.int32), _filler(types.float32)


@intrinsic
def to_floats(_: Any, lanes: Any) -> _Typed:
    """Whole numbers as float32."""
    vector = ir.VectorType(ir.FloatType(), LANES)
    return Lanes(types.float32)(lanes), lambda _, builder, __, v: builder.sitofp(v[0], vector)


@intrinsic
def where(_: Any, condition: Any, if_true: Any, if_false: Any) -> _Typed:
    """As NumPy's."""
    return if_true(condition, if_true, if_true), lambda _, builder, __, v: builder.select(*v)


def _define(operation: Any, on_ints: str, on_floats: str, *comparison: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> _Typed:
        name = on_floats if isinstance(a.dtype, types.Float) else on_ints
        result = Lanes(types.boolean) if comparison else a
        return result(a, a), lambda _, builder, __, v: getattr(builder, name)(*comparison, *v)

    # numba wants the two signatures alike, annotations included.
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, Lanes) else None)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "sdiv", "fdiv")
_define(operator.and_, "and_", "and_")
_define(operator.or_, "or_", "or_")
_define(operator.eq, "icmp_signed", "fcmp_ordered", "==")
_define(operator.lt, "icmp_signed", "fcmp_ordered", "<")


def network(pairs: Sequence[tuple[int, int]]) -> Any:
    """A function of an int32 table and a tuple of its blocks of eight rows, which are numbered
    through from 0. It puts each pair of rows in order, lane by lane, in registers."""

    def exchange(_: Any, pointer: Any, blocks: Any) -> _Typed:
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
def at_most(_: Any, values: Any, start: Any, threshold: Any) -> _Typed:
    """A bit for each of the 64 values from `start`: whether it is at most `threshold`."""

    def write(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        run = builder.load(_address(builder, arguments[0], arguments[1], WORD), align=8)
        flags = builder.fcmp_ordered("<=", run, _repeated(builder, arguments[2], WORD))
        return builder.bitcast(flags, ir.IntType(WORD))

    return types.uint64(values, types.int64, types.float64), write


@intrinsic
def add_bits(_: Any, counts: Any, start: Any, bits: Any) -> _Typed:
    """Add each of 64 bits to its own count, from `start`."""

    def write(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        place = _address(builder, arguments[0], arguments[1], WORD)
        flags = builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), WORD))
        before = builder.load(place, align=1)
        builder.store(builder.add(before, builder.zext(flags, before.type)), place, align=1)

    return types.void(counts, types.int64, types.uint64), write
