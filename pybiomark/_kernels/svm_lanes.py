"""Eight float32 numbers at once, as a numba type.

LLVM maps its generic vectors to whatever the processor has: one AVX register, or two of SSE or
NEON. Offsets count elements from the start of a contiguous array, and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)
# 2**x on [-1/2, 1/2], highest power first: exact at zero, and within 3e-6 elsewhere.
_EXP2 = (0.009582853, 0.05590643, 0.24024099, 0.6931242, 1.0)
# Adding this rounds to a whole number, which lands in the lowest bits.
_ROUNDER = 1.5 * 2**23


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_LANES = _Lanes()


def _operation(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)` callable from kernels. Arrays arrive as their data pointers."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            result = emit(builder, *values)
            return context.get_dummy_value() if returns is types.none else result

        def typed(_: Any, *arguments: Any) -> Any:
            return returns(types.StarArgTuple.from_types(arguments)), generate

        typed.__name__ = emit.__name__
        return intrinsic(typed)

    return decorate


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, _INTS(order))


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), value, _INTS.element(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


def _pointer(builder: Any, data: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), _FLOATS.as_pointer())


def _multiply_add(builder: Any, *terms: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{WIDTH}f32")
    return builder.call(function, terms)


def _pick(builder: Any, relation: str, new: Any, old: Any) -> Any:
    return builder.select(builder.fcmp_ordered(relation, new, old), new, old)


def _tag_of_extreme(builder: Any, relation: str, lanes: Any, tag_mask: Any) -> Any:
    for distance in (4, 2, 1):
        partners = _shuffle(builder, lanes, lanes, [lane ^ distance for lane in range(WIDTH)])
        lanes = _pick(builder, relation, partners, lanes)
    bits = builder.extract_element(builder.bitcast(lanes, _INTS), _INTS.element(0))
    return builder.and_(builder.zext(bits, tag_mask.type), tag_mask)


@_operation(_LANES)
def repeated(builder: Any, value: Any) -> Any:
    """A float32 in every lane."""
    return _repeat(builder, value)


@_operation(_LANES)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_pointer(builder, data, offset), align=4)


@_operation(_LANES)
def load_repeated(builder: Any, data: Any, offset: Any) -> Any:
    """One element of an array in every lane."""
    return _repeat(builder, builder.load(builder.gep(data, [offset])))


@_operation(types.none)
def store(builder: Any, data: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, _pointer(builder, data, offset), align=4)


@_operation(_LANES)
def _subtract(builder: Any, left: Any, right: Any) -> Any:
    return builder.fsub(left, right)


@overload(operator.sub, jit_options={"forceinline": True})
def _minus(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    # numba wants the same signature, annotations included, as that of the function returned.
    return (lambda left, right: _subtract(left, right)) if left == right == _LANES else None


@_operation(_LANES)
def multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return _multiply_add(builder, left, right, addend)


@_operation(_LANES)
def larger(builder: Any, new: Any, old: Any) -> Any:
    """Where `new` is NaN, `old`."""
    return _pick(builder, ">", new, old)


@_operation(_LANES)
def smaller(builder: Any, new: Any, old: Any) -> Any:
    """Where `new` is NaN, `old`."""
    return _pick(builder, "<", new, old)


@_operation(_LANES)
def tagged(builder: Any, lanes: Any, tag_mask: Any, tags: Any) -> Any:
    """`lanes` with int32 `tags` in place of the bits of `tag_mask`. A tag of -1 makes a NaN."""
    kept = builder.not_(builder.trunc(tag_mask, _INTS.element))
    kept = builder.bitcast(_repeat(builder, builder.bitcast(kept, _FLOATS.element)), _INTS)
    cleared = builder.and_(builder.bitcast(lanes, _INTS), kept)
    return builder.bitcast(builder.or_(cleared, builder.bitcast(tags, _INTS)), _FLOATS)


@_operation(types.int64)
def tag_of_largest(builder: Any, lanes: Any, tag_mask: Any) -> Any:
    return _tag_of_extreme(builder, ">", lanes, tag_mask)


@_operation(types.int64)
def tag_of_smallest(builder: Any, lanes: Any, tag_mask: Any) -> Any:
    return _tag_of_extreme(builder, "<", lanes, tag_mask)


@_operation(_LANES)
def half_to_the(builder: Any, power: Any) -> Any:
    """2 ** -power for a power of zero or more, but at least 2 ** -40: subnormals are slow."""
    power = _pick(builder, "<", power, _FLOATS(40.0))
    rounded = builder.fsub(_FLOATS(_ROUNDER), power)
    fraction = builder.fsub(builder.fsub(_FLOATS(_ROUNDER), rounded), power)
    value = _FLOATS(_EXP2[0])
    for coefficient in _EXP2[1:]:
        value = _multiply_add(builder, value, fraction, _FLOATS(coefficient))
    exponent = builder.shl(builder.bitcast(rounded, _INTS), _INTS(23))
    return builder.bitcast(builder.add(builder.bitcast(value, _INTS), exponent), _FLOATS)


@_operation(types.none)
def mirror_tile(builder: Any, data: Any, source: Any, target: Any, stride: Any) -> None:
    """Write the transpose of the 8 x 8 tile at offset `source` of a matrix to offset `target`."""

    def rows_at(corner: Any) -> list[Any]:
        starts = [builder.add(corner, builder.mul(stride, stride.type(k))) for k in range(WIDTH)]
        return [_pointer(builder, data, start) for start in starts]

    rows = [builder.load(pointer, align=4) for pointer in rows_at(source)]
    # Swapping the off-diagonal quarters of ever smaller squares transposes the whole.
    for size in (4, 2, 1):
        upper = [WIDTH + k - size if k & size else k for k in range(WIDTH)]
        lower = [WIDTH + k if k & size else k + size for k in range(WIDTH)]
        rows = [
            _shuffle(builder, rows[k & ~size], rows[k | size], lower if k & size else upper)
            for k in range(WIDTH)
        ]
    for row, pointer in zip(rows, rows_at(target), strict=True):
        builder.store(row, pointer, align=4)
