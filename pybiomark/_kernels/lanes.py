"""Eight numbers at a time, as a numba type with arithmetic.

LLVM maps its generic vectors to whatever the processor has: one AVX register, or two of SSE or
NEON. Offsets count elements from the start of a contiguous array, and are not checked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
INDEX = ir.IntType(32)
Typed = tuple[Any, Callable[..., Any]]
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


FLOATS = Lanes(types.float32)


def padded(count: int) -> int:
    """The least whole number of vectors' worth that holds `count`."""
    return count + -count % LANES


def aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Zeros of a four-byte type that start a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    room: np.ndarray = np.zeros(size + 16, dtype)
    return room[-room.ctypes.data % 64 // 4 :][:size].reshape(shape)


def address(builder: Any, data: Any, offset: Any, width: int = LANES) -> Any:
    """Write the code for a pointer to the vector at `offset`."""
    vector = ir.VectorType(data.type.pointee, width)
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def repeat(builder: Any, value: Any, width: int = LANES) -> Any:
    """Write the code for a vector with `value` in every lane."""
    blank = ir.VectorType(value.type, width)(ir.Undefined)
    first = builder.insert_element(blank, value, INDEX(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(INDEX, width)(None))


def shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    """Write the code that picks lanes from two vectors, numbered through."""
    return builder.shuffle_vector(left, right, ir.VectorType(INDEX, LANES)(order))


def fold(builder: Any, combine: Callable[[Any, Any], Any], lanes: Any) -> Any:
    """Write the code that combines all lanes into one value."""
    for distance in (4, 2, 1):
        partners = [lane ^ distance for lane in range(LANES)]
        lanes = combine(shuffle(builder, lanes, lanes, partners), lanes)
    return builder.extract_element(lanes, INDEX(0))


def fuse(builder: Any, *terms: Any) -> Any:
    """Write the code for a product plus an addend."""
    kind = ir.FunctionType(terms[0].type, [terms[0].type] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
    return builder.call(function, terms)


def operation(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable from kernels. Arrays arrive as their data pointers.

    `returns` is a type, or `Lanes` for lanes of the first argument's elements.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            result = emit(builder, *unpacked(context, builder, signature.args[0], packed[0]))
            return context.get_dummy_value() if returns is types.none else result

        def typed(_: Any, *arguments: Any) -> Any:
            result = Lanes(arguments[0].dtype) if returns is Lanes else returns
            return result(types.StarArgTuple.from_types(arguments)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return decorate


def unpacked(context: Any, builder: Any, kinds: Any, packed: Any) -> list[Any]:
    """Write the code for a tuple's fields, with pointers in place of its arrays."""
    return [
        context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(kinds, cgutils.unpack_tuple(builder, packed), strict=True)
    ]


@operation(Lanes)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(address(builder, data, offset), align=4)


@operation(types.none)
def store(builder: Any, data: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, address(builder, data, offset), align=4)


@operation(FLOATS)
def multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return fuse(builder, left, right, addend)


@operation(types.float32)
def total(builder: Any, lanes: Any) -> Any:
    """The sum of the lanes."""
    return fold(builder, builder.fadd, lanes)


@operation(types.UniTuple(types.float32, 4))
def totals(builder: Any, *four: Any) -> Any:
    """The `total` of each of four vectors, in half the steps."""

    def paired(left: Any, right: Any) -> Any:
        sides = ([0, 2, 8, 10, 4, 6, 12, 14], [1, 3, 9, 11, 5, 7, 13, 15])
        return builder.fadd(*(shuffle(builder, left, right, side) for side in sides))

    halves = paired(paired(*four[:2]), paired(*four[2:]))
    sums = builder.fadd(halves, shuffle(builder, halves, halves, [4, 5, 6, 7, 0, 1, 2, 3]))
    return cgutils.pack_array(builder, [builder.extract_element(sums, INDEX(k)) for k in range(4)])


def _filler(dtype: Any) -> Any:
    def fill(_: Any, value: Any) -> Typed:
        return Lanes(dtype)(dtype), lambda _, builder, __, v: repeat(builder, v[0])

    return intrinsic(fill)


ints, floats = _filler(types.int32), _filler(types.float32)


@operation(FLOATS)
def to_floats(builder: Any, lanes: Any) -> Any:
    """Whole numbers as float32."""
    return builder.sitofp(lanes, ir.VectorType(ir.FloatType(), LANES))


@intrinsic
def where(_: Any, condition: Any, if_true: Any, if_false: Any) -> Typed:
    """As NumPy's."""
    return if_true(condition, if_true, if_true), lambda _, builder, __, v: builder.select(*v)


def _define(symbol: Any, on_ints: str, on_floats: str, *comparison: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Typed:
        name = on_floats if isinstance(a.dtype, types.Float) else on_ints
        result = Lanes(types.boolean) if comparison else a
        return result(a, a), lambda _, builder, __, v: getattr(builder, name)(*comparison, *v)

    # numba wants the two signatures alike, annotations included.
    overload(symbol, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, Lanes) else None
    )


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, "sdiv", "fdiv")
_define(operator.and_, "and_", "and_")
_define(operator.or_, "or_", "or_")
_define(operator.eq, "icmp_signed", "fcmp_ordered", "==")
_define(operator.lt, "icmp_signed", "fcmp_ordered", "<")
