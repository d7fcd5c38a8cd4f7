"""Reads the machine code of the hot loops for each instruction set, whatever CPU runs the test."""

import re

import llvmlite.binding as llvm
import numba
import numpy as np
import pytest
from llvmlite import ir
from numba.core.registry import cpu_target

from nqueens_core.compiled import lanes, sheets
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
    return compiled_for(code, triple, cpu)


def compiled_for(code, triple, cpu):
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


def assembly_of_step(step, kinds, triple, cpu):
    """Without Numba's compiler, which would insist on making code for this CPU too."""
    context = cpu_target.target_context
    signature, emit = step._defn(None, *kinds)
    value_types = [context.get_value_type(kind) for kind in (signature.return_type, *signature.args)]
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(value_types[0], value_types[1:]), "step")
    builder = ir.IRBuilder(function.append_basic_block())
    value = emit(context, builder, signature, function.args)
    builder.ret(context.get_dummy_value() if value is None else value)
    return compiled_for(str(module), triple, cpu)


# name: the CPU's features, and then the instructions that pick lanes, slice words and keep the boards that fit
SHEET_STEPS = {
    "neon": ("+neon", r"tbl\s+v\d+\.16b", r"(bsl|bi[ft]|s[lr]i)\s+v\d+\.16b", r"\b(cinc|cset)\b"),
    "sse": ("+ssse3", r"pshufb.*xmm", r"ps[lr]lw.*xmm", r"\b(sete|adc)"),
    "avx2": ("+ssse3,+avx2", r"vpshufb.*ymm", r"vps[lr]lw.*ymm", r"vperm(d|ps).*ymm"),
    "avx512": ("+ssse3,+avx2,+avx512bw", r"vpshufb.*zmm", r"vpternlog.*zmm", r"vpcompressq.*zmm"),
}


@pytest.mark.parametrize("target", SHEET_STEPS)
def test_the_steps_of_shared_lists_are_whole_vectors(target, monkeypatch):
    (triple, cpu, bits, *_), (features, *instructions) = TARGETS[target], SHEET_STEPS[target]
    monkeypatch.setattr(sheets, "CPU_FEATURES", features)
    width, words, number = numba.typeof(lanes.width_of(bits)), numba.int64[::1], numba.int64
    register = lanes.Lanes(width, registers=1)
    steps = [
        (sheets.pick, (register, register)),
        (sheets.slice_words, (words, number, words, number, width)),
        (sheets.append_without, (words, number, number, number, width)),
    ]
    for (step, kinds), instruction in zip(steps, instructions, strict=True):
        code = assembly_of_step(step, kinds, triple, cpu)
        assert re.search(instruction, code), code
        assert not re.search(r"\bv?p(ins|ext)r[bw]\b|\.[bh]\[\d+\]", code), code
        assert len(re.findall(r"^\t[a-z]", code, re.MULTILINE)) < 130, code
