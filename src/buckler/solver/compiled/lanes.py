"""Rows of chances that move together: the total, and the share of each of fifteen rounds.

They are handled in vector instructions. Written as loops they would stay scalar, since the
compiler must allow for rows that overlap.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from buckler.jit import Array, inline

LANES = 16
TOTAL = 0
ROUNDS = LANES - 1

_ROW, _LANE = ir.VectorType(ir.DoubleType(), LANES), ir.IntType(32)
_ORDER = ir.VectorType(_LANE, LANES)


def _rows(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any]:
    """Where the first argument's row is, and what the second's holds."""
    into, source = (
        builder.bitcast(context.make_array(kind)(context, builder, row).data, _ROW.as_pointer())
        for kind, row in zip(signature.args[:2], arguments[:2], strict=True)
    )
    return into, builder.load(source, align=8, typ=_ROW)


@intrinsic  # type: ignore[untyped-decorator]
def add_share(typing: Any, into: Any, source: Any, share: Any) -> Any:
    """`into += source * share`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, row = _rows(context, builder, signature, arguments)
        one = builder.insert_element(_ROW(None), arguments[2], _LANE(0))
        added = builder.fmul(row, builder.shuffle_vector(one, one, _ORDER(None)))
        builder.store(builder.fadd(builder.load(target, align=8, typ=_ROW), added), target, align=8)

    return types.void(into, source, types.float64), generate


@intrinsic  # type: ignore[untyped-decorator]
def a_round_later(typing: Any, into: Any, source: Any, total: Any, first_round: Any) -> Any:
    """`into[:] = total, first_round, *source[1:-1]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, row = _rows(context, builder, signature, arguments)
        row = builder.shuffle_vector(row, row, _ORDER([0, *range(ROUNDS)]))
        for lane, value in enumerate(arguments[2:]):
            row = builder.insert_element(row, value, _LANE(lane))
        builder.store(row, target, align=8)

    return types.void(into, source, types.float64, types.float64), generate


@inline
def empty(row: Array) -> None:
    for lane in range(LANES):
        row[lane] = 0.0
