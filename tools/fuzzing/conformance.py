"""How a reference interpreter turns a generated program down."""


class Invalid(Exception):
    """The program does not conform, or its result is up to the processor."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Invalid(what)
