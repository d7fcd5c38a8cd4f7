"""The errors that are the caller's to handle. Any other is a bug."""


class InputError(ValueError):
    """An argument, a file or a setting is wrong, and the message says how."""


class Failure(Exception):
    """A check failed or a run cannot finish, for a reason that the message gives in full."""


class Miscount(Failure):
    """A search gave a count that is known to be wrong."""
