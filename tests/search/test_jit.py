"""What the search needs from Numba beyond its manual."""

import os
import shutil
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaError

from tsplib.search import jit

PART = "from jit import inlined\n@inlined\ndef part():\n    return {}\n"
WHOLE = "from jit import kernel\nfrom part import part\n@kernel\ndef whole():\n    return part()\n"


@pytest.fixture
def folder(tmp_path):
    """A search in miniature: a kernel that inlines a function from another file."""
    shutil.copy(jit.__file__, tmp_path)
    (tmp_path / "part.py").write_text(PART.format(1))
    (tmp_path / "whole.py").write_text(WHOLE)
    return tmp_path


def python(code, folder, **variables):
    inherited = {name: x for name, x in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=folder, env=inherited | variables, text=True)


def answer_and_cache_hits(folder, **variables):
    code = "from whole import whole; print(whole(), len(whole.stats.cache_hits))"
    return tuple(map(int, python(code, folder, **variables).split()))


def test_the_cache_serves_until_an_inlined_function_changes(folder):
    assert answer_and_cache_hits(folder) == (1, 0)
    assert answer_and_cache_hits(folder) == (1, 1)
    (folder / "part.py").write_text(PART.format(2))
    assert answer_and_cache_hits(folder) == (2, 0)


def test_two_kinds_of_processor_share_no_cache_index(folder):
    answer_and_cache_hits(folder)
    answer_and_cache_hits(folder, NUMBA_CPU_NAME="generic")
    assert len(list(folder.glob("__pycache__/*.nbi"))) == 2


def test_a_kernel_runs_where_no_cache_can_be_written(folder):
    (folder / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(folder / "__pycache__"))
    assert answer_and_cache_hits(folder, **nowhere) == (1, 0)


@pytest.mark.parametrize("avx", ["0", "1"])
def test_the_features_are_those_that_numba_compiles_for(avx, folder):
    code = "import jit, numba.core.codegen as c; print(jit.CPU_FEATURES, c.get_host_cpu_features())"
    ours, theirs = python(code, folder, NUMBA_ENABLE_AVX=avx).split()
    assert ours == theirs


def test_kernels_go_without_reference_counts():
    """Numba refuses to allocate exactly where it keeps no counts."""

    def allocate():
        return np.ones(3).sum()

    assert numba.njit(allocate)() == 3
    with pytest.raises(NumbaError):
        jit.apart(allocate).compile(())
