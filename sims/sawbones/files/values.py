"""A parameter's value as users write it, on the command line and in a cell."""

from enum import Enum


def written(value: object) -> str:
    if isinstance(value, Enum):
        return written(value.value) if isinstance(value.value, str) else value.name.lower()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return ",".join(map(written, value))
    return "none" if value is None else str(value)
