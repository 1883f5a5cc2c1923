"""Pages: a report on a study or a scenario, and a card for the table.

This package is also the function `sawbones.report`, since importing it would hide a function of the same name.
"""

import sys
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    @property
    def __wrapped__(self) -> Any:
        """The function itself. `inspect.signature` follows this name."""
        from sawbones.report.publish import report

        return report

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.__wrapped__(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage
