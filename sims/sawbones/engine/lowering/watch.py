"""Remembers all that a lowering read from outside the rule, so that it is not reused once any of it changes."""

from collections.abc import Callable, Hashable
from typing import Any

from sawbones.engine.identity import identity


def _can_change(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_can_change, value))
    if fields := getattr(type(value), "__dataclass_fields__", None):
        return not value.__dataclass_params__.frozen or any(_can_change(getattr(value, n, None)) for n in fields)
    return type(value).__hash__ is None


class Watch:
    def __init__(self) -> None:
        self._seen: dict[Hashable, tuple[Callable[[], Any], Any]] = {}
        self._contents: list[tuple[Any, Hashable]] = []

    def read(self, where: Hashable, fetch: Callable[[], Any]) -> Any:
        if where not in self._seen:
            value = fetch()
            self._seen[where] = fetch, value
            if _can_change(value):
                self._contents.append((value, identity(value)))
        return self._seen[where][1]

    def unchanged(self) -> bool:
        if any(identity(value) != before for value, before in self._contents):
            return False
        return all(fetch() is value or identity(fetch()) == identity(value) for fetch, value in self._seen.values())
