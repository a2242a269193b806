"""Rows of chances that move together: the total, and the share of each of fifteen rounds."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from buckler.jit import Array, inline

LANES = 16
TOTAL = 0
ROUNDS = LANES - 1


@intrinsic  # type: ignore[untyped-decorator]
def pour(typing: Any, into: Any, source: Any, share: Any) -> Any:
    """`into += source * share` for two rows, in vector instructions.

    Written as a loop it stays scalar, since the compiler must allow for rows that overlap.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        target, origin = (
            builder.bitcast(
                context.make_array(kind)(context, builder, row).data, vector.as_pointer()
            )
            for kind, row in zip(signature.args[:2], arguments[:2], strict=True)
        )
        one = builder.insert_element(vector(None), arguments[2], ir.IntType(32)(0))
        shares = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))
        poured = builder.fmul(builder.load(origin, align=8, typ=vector), shares)
        builder.store(
            builder.fadd(builder.load(target, align=8, typ=vector), poured), target, align=8
        )

    return types.void(into, source, types.float64), generate


@inline
def empty(row: Array) -> None:
    for lane in range(LANES):
        row[lane] = 0.0
