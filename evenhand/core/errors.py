"""The one error that users see."""


class EvenhandError(Exception):
    """Something the user can put right. The message names the cause and what to do."""
