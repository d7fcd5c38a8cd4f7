"""How a run and a command end. Bad input raises `nqueens_core.errors.InputError`, and any other error is a bug."""

from nqueens_core.errors import Failure

__all__ = ["BAD_INPUT", "DONE", "FAILED", "UNDECIDED", "Failure"]

DONE, FAILED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3
