"""The one way in which tsplib compiles a function."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba


def _cpu_features() -> str:
    """The features that Numba compiles for, as LLVM writes them: "+avx2,-avx512f,..."."""
    if numba.config.CPU_FEATURES is not None:
        return numba.config.CPU_FEATURES
    try:
        features = llvmlite.binding.get_host_cpu_features()
    except RuntimeError:  # LLVM does not know this processor.
        return ""
    for name in features:
        if name.startswith("avx") and not numba.config.ENABLE_AVX:
            features[name] = False
    return features.flatten()


CPU_FEATURES = _cpu_features()

# Kernels allocate nothing, so they go without reference counts, which are atomic and slow.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba's cache sees neither a change in an inlined function from another file, nor two kinds of
# node writing to it at once. A cache name for each source and processor settles both.
_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_STAMP = hashlib.sha256(_SOURCE + CPU_FEATURES.encode()).hexdigest()[:10]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use and keep the code on disk, in the user's cache if need be."""
    function.__qualname__ += f"_{_STAMP}"  # Numba names its cache files after this.
    try:
        return numba.njit(**_OPTIONS, cache=True)(function)
    except RuntimeError:  # No folder can be written, so each process compiles for itself.
        return numba.njit(**_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel, not callable from Python."""
    return numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)(function)


def apart(function: Callable[..., Any]) -> Any:
    """A part of a kernel that is hot enough to deserve all the registers for itself."""
    return numba.njit(**_OPTIONS, no_cpython_wrapper=True)(function)
