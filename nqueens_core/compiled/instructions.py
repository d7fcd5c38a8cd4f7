"""Which vector instructions the kernels may use. No other module asks the CPU."""

from llvmlite.binding import get_process_triple

from nqueens_core.compiled.compiler import CPU_FEATURES

# For each set of vector registers: the feature that brings it, its width in bits, and its name.
_VECTOR_SETS = ("neon", 128, "NEON"), ("sse2", 128, "SSE"), ("avx2", 256, "AVX2"), ("avx512bw", 512, "AVX-512")


def features_of(triple: str, listed: str) -> set[str]:
    """Every 64-bit Arm CPU has NEON, though on Apple's llvmlite lists no features. Any other has what Numba lists."""
    if triple.startswith(("aarch64", "arm64")):
        return {"neon"}
    return {feature[1:] for feature in listed.split(",") if feature.startswith("+")}


FEATURES = features_of(get_process_triple(), CPU_FEATURES)


def has(feature: str) -> bool:
    """A feature goes by LLVM's name for it."""
    return feature in FEATURES


def instruction_sets() -> dict[int, str]:
    """The name of each set of vector registers here, by its width in bits."""
    return {bits: name for feature, bits, name in _VECTOR_SETS if has(feature)}
