"""The one error that users see."""


class EvenhandError(Exception):
    """An error that the user can fix. The message names the cause and the remedy."""
