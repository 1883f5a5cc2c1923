"""How a patient's story ends."""

from typing import Any


class Died(Exception):
    """Raise it, at any depth, to end the patient. Uncaught, it gives `Outcome(cause=cause)`."""

    def __init__(self, cause: str = "died") -> None:
        super().__init__(cause)
        self.cause = cause


class Outcome:
    """What became of one patient. A field that is left out, or is None, is missing for that patient.

    A rule that calls another procedure reads its fields as attributes: `outcome.days`.
    """

    __slots__ = ("_fields",)

    def __init__(self, **fields: object) -> None:
        self._fields = fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = self._fields
        if name == "cause":
            return cause_of(fields.get("cause"))
        if name == "survived":
            return has_survived(fields.get("survived"), fields.get("cause"))
        if name == "recovered":
            return has_recovered(fields.get("recovered"), self.survived, fields.get("success"))
        if name not in fields:
            raise AttributeError(f"this Outcome has no field {name}, only {', '.join(fields) or 'survived'}")
        return fields[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outcome) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash(frozenset(self._fields))

    def __repr__(self) -> str:
        return f"Outcome({', '.join(f'{name}={value!r}' for name, value in self._fields.items())})"


def given_fields(outcome: Outcome) -> dict[str, object]:
    """The fields as the rule wrote them, with no defaults."""
    return outcome._fields


def cause_of(cause: object) -> object:
    return "" if cause is None else cause


def has_survived(survived: object, cause: object) -> bool:
    return not cause if survived is None else bool(survived)


def has_recovered(recovered: object, survived: object, success: object) -> bool:
    return bool(survived and (success is None or success) if recovered is None else recovered)
