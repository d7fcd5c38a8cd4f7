"""How a command ends. Bad input raises `ValueError`, here as in the library."""

DONE, FAILED, BAD_INPUT, UNDECIDED = 0, 1, 2, 3


class Failure(Exception):
    """A check failed or a run cannot finish, for a reason that the message gives in full."""
