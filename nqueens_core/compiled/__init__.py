"""Compiles kernels for this CPU with Numba, and keeps the machine code. Nothing here knows about queens."""
