"""The vector operations that only the SVM needs."""

from typing import Any

from llvmlite import ir
from numba import types

from pybiomark._kernels.lanes import FLOATS, LANES, address, fold, fuse, operation, repeat, shuffle

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
# 2**x on [-1/2, 1/2], highest power first: exact at zero, and within 3e-6 elsewhere.
_EXP2 = (0.009582853, 0.05590643, 0.24024099, 0.6931242, 1.0)
# Adding this rounds to a whole number, which lands in the lowest bits.
_ROUNDER = 1.5 * 2**23


def _pick(builder: Any, relation: str, new: Any, old: Any) -> Any:
    return builder.select(builder.fcmp_ordered(relation, new, old), new, old)


def _tag_of_extreme(builder: Any, relation: str, lanes: Any, tag_mask: Any) -> Any:
    extreme = fold(builder, lambda new, old: _pick(builder, relation, new, old), lanes)
    bits = builder.bitcast(extreme, _INTS.element)
    return builder.and_(builder.zext(bits, tag_mask.type), tag_mask)


@operation(FLOATS)
def load_repeated(builder: Any, data: Any, offset: Any) -> Any:
    """One element of an array in every lane."""
    return repeat(builder, builder.load(builder.gep(data, [offset])))


@operation(FLOATS)
def larger(builder: Any, new: Any, old: Any) -> Any:
    """Where `new` is NaN, `old`."""
    return _pick(builder, ">", new, old)


@operation(FLOATS)
def smaller(builder: Any, new: Any, old: Any) -> Any:
    """Where `new` is NaN, `old`."""
    return _pick(builder, "<", new, old)


@operation(FLOATS)
def tagged(builder: Any, lanes: Any, tag_mask: Any, tags: Any) -> Any:
    """`lanes` with int32 `tags` in place of the bits of `tag_mask`. A tag of -1 makes a NaN."""
    kept = repeat(builder, builder.not_(builder.trunc(tag_mask, _INTS.element)))
    cleared = builder.and_(builder.bitcast(lanes, _INTS), kept)
    return builder.bitcast(builder.or_(cleared, tags), _FLOATS)


@operation(types.int64)
def tag_of_largest(builder: Any, lanes: Any, tag_mask: Any) -> Any:
    return _tag_of_extreme(builder, ">", lanes, tag_mask)


@operation(types.int64)
def tag_of_smallest(builder: Any, lanes: Any, tag_mask: Any) -> Any:
    return _tag_of_extreme(builder, "<", lanes, tag_mask)


@operation(FLOATS)
def half_to_the(builder: Any, power: Any) -> Any:
    """2 ** -power for a power of zero or more, but at least 2 ** -40: subnormals are slow."""
    power = _pick(builder, "<", power, _FLOATS(40.0))
    rounded = builder.fsub(_FLOATS(_ROUNDER), power)
    fraction = builder.fsub(builder.fsub(_FLOATS(_ROUNDER), rounded), power)
    value = _FLOATS(_EXP2[0])
    for coefficient in _EXP2[1:]:
        value = fuse(builder, value, fraction, _FLOATS(coefficient))
    exponent = builder.shl(builder.bitcast(rounded, _INTS), _INTS(23))
    return builder.bitcast(builder.add(builder.bitcast(value, _INTS), exponent), _FLOATS)


@operation(types.none)
def mirror_tile(builder: Any, data: Any, source: Any, target: Any, stride: Any) -> None:
    """Write the transpose of the 8 x 8 tile at offset `source` of a matrix to offset `target`."""

    def rows_at(corner: Any) -> list[Any]:
        starts = [builder.add(corner, builder.mul(stride, stride.type(k))) for k in range(LANES)]
        return [address(builder, data, start) for start in starts]

    rows = [builder.load(pointer, align=4) for pointer in rows_at(source)]
    # Swapping the off-diagonal quarters of ever smaller squares transposes the whole.
    for size in (4, 2, 1):
        upper = [LANES + k - size if k & size else k for k in range(LANES)]
        lower = [LANES + k if k & size else k + size for k in range(LANES)]
        rows = [
            shuffle(builder, rows[k & ~size], rows[k | size], lower if k & size else upper)
            for k in range(LANES)
        ]
    for row, pointer in zip(rows, rows_at(target), strict=True):
        builder.store(row, pointer, align=4)
