"""The error that a user can mend."""


class InputError(ValueError):
    """Bad data or settings. The message says where, what and how to mend it."""
