"""How a run and a command end. Bad input raises `nqueens_core.errors.InputError`, and any other error is a bug."""

DONE, FAILED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3


class Failure(Exception):
    """A check failed or a run cannot finish, for a reason that the message gives in full."""
