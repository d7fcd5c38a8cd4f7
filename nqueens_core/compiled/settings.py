"""The settings for compiled code. Reading them loads no Numba, so a driver can check them before it starts."""

import os

from nqueens_core.errors import InputError

REGISTER_BITS = (128, 256, 512)
# A race of the widths compiles them all, at some ten seconds each, to save a fraction of the job.
SECONDS_THAT_REPAY_A_RACE = 600


def chosen_register_bits() -> int | None:
    chosen = os.environ.get("NQUEENS_VECTOR_BITS", "").strip()
    if chosen and chosen not in map(str, REGISTER_BITS):
        raise InputError(f"NQUEENS_VECTOR_BITS must be 128, 256 or 512, not {chosen!r}")
    return int(chosen) if chosen else None
