"""Reads the machine code of the hot loops for each instruction set, whatever CPU runs the test."""

import re

import llvmlite.binding as llvm
import numba
import numpy as np
import pytest

from nqueens_core.compiled import lanes
from nqueens_core.counting.color_split.join import dense_sweep, sparse_sweep

X86, ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
BYTE_BY_BYTE = {X86: r"\bv?p(ins|ext)r[bw]\b|\bpopcnt", ARM: r"\.[bh]\[\d+\], [wv]|\bumov\b"}
# name: triple, CPU, bits, and then the instructions that count bits, transpose, and flag words
TARGETS = {
    "neon": (ARM, "neoverse-n1", 128, r"cnt\s+v\d+\.16b", r"zip[12]\s+v\d+\.16b", r"umaxp|cmeq|cmtst"),
    "sse": (X86, "nehalem", 128, r"pshufb.*xmm", r"punpck[lh]bw.*xmm", r"pcmpeqq.*xmm"),
    "avx2": (X86, "haswell", 256, r"vpshufb.*ymm", r"vpunpck[lh]bw.*ymm", r"vpcmpeqq.*ymm"),
    "avx512": (X86, "skylake-avx512", 512, r"vpshufb.*zmm", r"vpunpck[lh]bw.*zmm", r"vptestmq.*zmm"),
    "avx512-bitalg": (X86, "icelake-server", 512, r"vpopcntb.*zmm", r"vpunpck[lh]bw.*zmm", r"vptestmq.*zmm"),
}


def assembly(function, arguments, triple, cpu):
    fresh = numba.njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")(
        function.py_func
    )
    signature = tuple(map(numba.typeof, arguments))
    fresh.compile(signature)
    code = re.sub(r'"(target-cpu|target-features|min-legal-vector-width)"="[^"]*"', "", fresh.inspect_llvm(signature))
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu=cpu, opt=3)
    module = llvm.parse_assembly(code)
    module.triple, module.data_layout = triple, str(machine.target_data)
    return machine.emit_assembly(module)


@pytest.mark.parametrize("target", TARGETS)
def test_the_hot_loops_are_whole_vectors(target, monkeypatch):
    triple, cpu, bits, *instructions = TARGETS[target]
    monkeypatch.setattr(lanes, "HAS_NEON", triple == ARM)
    words, tallies, width = np.zeros(1, np.int64), np.zeros(1, np.uint8), lanes.width_of(bits)
    steps = [
        (dense_sweep._tally, (words, words, 0, 0, 0, words, tallies, width), len(width)),
        (dense_sweep._add_to_table, (np.zeros((1, 1), np.uint16), words, tallies, width), 32),
        (sparse_sweep._flag_fits, (words, words, np.zeros(1, np.uint16), width), len(width) - 1),
    ]
    for (function, arguments, at_least), instruction in zip(steps, instructions, strict=True):
        code = assembly(function, arguments, triple, cpu)
        assert len(re.findall(instruction, code)) >= at_least, function
        assert len(re.findall(BYTE_BY_BYTE[triple], code)) <= 1, function
