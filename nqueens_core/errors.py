"""The errors that are the caller's to handle. Any other is a bug."""


class InputError(ValueError):
    """An argument, a file or a setting is wrong, and the message says how."""
