"""A Numba value of 32 lanes of 32 bits, which LLVM maps to the processor's vector registers.

It has + - * & | ^ << >> and abs, lane by lane, and the functions below.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tsplib.search.jit import CPU_FEATURES

LANES = 32
WIDE = "+avx512f" in CPU_FEATURES  # a vector takes 2 of 32 registers, not 4 or more of 16
_I32 = ir.IntType(32)
_LLVM_VECTOR = ir.VectorType(_I32, LANES)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector32")
register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _LLVM_VECTOR)
)


def aligned(*shape: int) -> np.ndarray:
    """Zeroed int32 storage that starts on a cache line, as vector loads prefer."""
    size = math.prod(shape)
    raw = np.zeros(size + 16, np.int32)
    start = -raw.__array_interface__["data"][0] % 64 // 4
    return raw[start : start + size].reshape(shape)


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    """Call one of LLVM's own functions, which a module must declare exactly once."""
    try:
        function = builder.module.get_global(name)
    except KeyError:
        kind = ir.FunctionType(returns, [value.type for value in values])
        function = ir.Function(builder.module, kind, name)
    return builder.call(function, values)


def _pick(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _operator(symbol: Any, arity: int, emit: Callable[..., Any]) -> None:
    def typer(*given: Any) -> Any:
        return _VECTOR if all(kind == _VECTOR for kind in given) else None

    type_callable(symbol)(
        lambda _: (lambda x: typer(x)) if arity == 1 else (lambda x, y: typer(x, y))
    )
    lower_builtin(symbol, *[_VECTOR] * arity)(lambda _, builder, __, args: emit(builder, *args))


_operator(operator.add, 2, ir.IRBuilder.add)
_operator(operator.sub, 2, ir.IRBuilder.sub)
_operator(operator.mul, 2, ir.IRBuilder.mul)
_operator(operator.and_, 2, ir.IRBuilder.and_)
_operator(operator.or_, 2, ir.IRBuilder.or_)
_operator(operator.xor, 2, ir.IRBuilder.xor)
_operator(operator.lshift, 2, ir.IRBuilder.shl)
_operator(operator.rshift, 2, ir.IRBuilder.lshr)
_operator(abs, 1, lambda b, x: _call(b, "llvm.abs.v32i32", _LLVM_VECTOR, x, ir.IntType(1)(0)))


def _address(context: Any, builder: Any, array_type: Any, args: Any, kind: Any) -> Any:
    """Positions count through a C-ordered int32 array, so that LLVM sees constant strides."""
    data = context.make_array(array_type)(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]], inbounds=True), kind.as_pointer())


def _splat(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_LLVM_VECTOR(None), number, _I32(0))
    return _pick(builder, first, first, [0] * LANES)


@intrinsic
def load(_: Any, array: Any, position: Any) -> Any:
    """The 32 values from a flat position onwards."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args, _LLVM_VECTOR), align=4)

    return _VECTOR(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, position: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, args, _LLVM_VECTOR), align=4)

    return types.void(array, types.intp, vector), emit


@intrinsic
def splat(_: Any, number: Any) -> Any:
    return _VECTOR(types.int32), lambda c, builder, s, args: _splat(builder, args[0])


@intrinsic
def splat_at(_: Any, array: Any, position: Any) -> Any:
    """The value at a flat position, in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _splat(builder, builder.load(_address(context, builder, array, args, _I32)))

    return _VECTOR(array, types.intp), emit


@intrinsic
def popcount(_: Any, vector: Any) -> Any:
    def whole(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, "llvm.ctpop.v32i32", _LLVM_VECTOR, *args)

    def by_bytes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # Without an instruction for it, LLVM takes five steps to add a lane's bytes. This is two.
        kind = ir.VectorType(ir.IntType(8), 4 * LANES)
        counts = _call(builder, "llvm.ctpop.v128i8", kind, builder.bitcast(args[0], kind))
        sums = builder.mul(builder.bitcast(counts, _LLVM_VECTOR), _splat(builder, _I32(0x01010101)))
        return builder.lshr(sums, _splat(builder, _I32(24)))

    emulated = "+avx2" in CPU_FEATURES and "+avx512vpopcntdq" not in CPU_FEATURES
    return _VECTOR(vector), by_bytes if emulated else whole


@intrinsic
def maximum(_: Any, x: Any, y: Any) -> Any:
    return _VECTOR(x, y), lambda c, b, s, args: _call(b, "llvm.smax.v32i32", _LLVM_VECTOR, *args)


@intrinsic
def largest(_: Any, vector: Any) -> Any:
    name = "llvm.vector.reduce.smax.v32i32"
    return types.int32(vector), lambda c, b, s, args: _call(b, name, _I32, *args)


@intrinsic
def at_least(_: Any, x: Any, y: Any) -> Any:
    """An integer with a bit set for each lane in which x >= y."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(builder.icmp_signed(">=", *args), _I32), ir.IntType(64))

    return types.int64(x, y), emit


@intrinsic
def borrow(_: Any, below: Any, x: Any, y: Any) -> Any:
    """Bit by bit, whether x < y, given the next higher bit of each and the answer `below` it."""

    def portable(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        below, x, y = args
        return builder.xor(below, builder.and_(builder.xor(x, y), builder.xor(below, y)))

    def ternary(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # LLVM does not find this single instruction by itself. 0xB2 is the truth table.
        name, kind = "llvm.x86.avx512.pternlog.d.512", ir.VectorType(_I32, 16)
        low, high = (
            _call(builder, name, kind, *[_pick(builder, v, v, half) for v in args], _I32(0xB2))
            for half in (range(16), range(16, 32))
        )
        return _pick(builder, low, high, range(LANES))

    return _VECTOR(below, x, y), ternary if WIDE else portable


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """The number of bits set in one 32-bit word."""
    return types.int32(types.int32), lambda c, b, s, args: b.ctpop(args[0])


@intrinsic
def first_lane(_: Any, lanes: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), lambda c, b, s, args: b.cttz(args[0], ir.IntType(1)(1))
