"""Tells values apart as a rule could: 1, 1.0 and True are equal, but are not the same value."""

from collections.abc import Hashable
from enum import Enum
from typing import Any

from sawbones.language.outcome import Outcome, given_fields

_PLAIN = frozenset({int, str, type(None)})


def identity(value: Any) -> Hashable:
    """A key that is equal for two values only if no rule could tell them apart."""
    kind: Any = type(value)
    if kind in _PLAIN:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return kind, id(value)
    if isinstance(value, tuple | list | set | frozenset):
        if _PLAIN.issuperset(map(type, value)):
            return kind, *value
        return kind, *map(identity, value)
    if kind is float:
        return kind, value.hex()
    if kind is range:
        return kind, value.start, value.stop, value.step
    if isinstance(value, dict):
        return kind, *map(identity, value.items())
    if kind is Outcome:
        return kind, identity(given_fields(value))
    if hasattr(kind, "__dataclass_fields__"):
        return kind, *[identity(getattr(value, name, None)) for name in kind.__dataclass_fields__]
    return (kind, value) if kind.__hash__ else (kind, id(value))
