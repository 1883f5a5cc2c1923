"""An author's text, whose figures are worked out and so cannot go stale: "{tent, con=12: survival}"."""

import re
from collections.abc import Mapping
from typing import Any

from sawbones.files.values import located
from sawbones.language.errors import InputError
from sawbones.questions.asking.metrics import chosen_metrics
from sawbones.questions.asking.runner import Options, Runner
from sawbones.report.prose import brief
from sawbones.report.studies.cast import Cast
from sawbones.results.metrics import fields_for
from sawbones.running.scenario import Scenario

_FIGURE = re.compile(r"\{\{|\}\}|\{([^{}:]+):([^{}]+)\}")
_BEFORE_A_SETTING = re.compile(r",(?=[^,=]+=)")


class Text:
    def __init__(self, text: str, cast: Cast) -> None:
        self._text = text
        self._wanted = {found[0]: _read(found, cast) for found in _FIGURE.finditer(text) if found[1]}

    def filled(self, options: Options) -> str:
        def figure(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0][0]
            scenario, metric = self._wanted[found[0]]
            return brief(Runner(options).one(scenario, fields_for([metric])).metric(metric))

        return _FIGURE.sub(figure, self._text)


def _read(found: re.Match[str], cast: Cast) -> tuple[Scenario, str]:
    with located(f"{found[0]} (for a plain brace, write {{{{)"):
        name, *settings = _BEFORE_A_SETTING.split(found[1])
        if "=" in name and name.strip() not in cast.scenarios:
            raise InputError("Put a comma before each parameter, as in {tent, con=12: survival}.")
        changes: Mapping[str, Any] = {
            key.strip(): value.strip() for key, _, value in (s.partition("=") for s in settings)
        }
        scenario = cast.scenario(name.strip(), changes)
        return scenario, chosen_metrics(scenario, [found[2].strip()])[0]
