"""`facehull evaluate`."""


def evaluate() -> None:
    """Compare the methods on a labelled folder."""
    raise NotImplementedError
