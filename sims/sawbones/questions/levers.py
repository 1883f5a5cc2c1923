"""What would help this patient most?"""

from dataclasses import dataclass

from sawbones.questions.asking.effects import Effect, Effects


@dataclass(frozen=True, eq=False, repr=False)
class Levers(Effects):
    """One effect for each parameter, the most helpful first."""

    def is_step(self, effect: Effect) -> bool:
        """False for a choice with no way that is meant to help, such as the limb: it may be another case altogether."""
        parameter = self.scenario.procedure.parameters[effect.parameter]
        return parameter.kind != "choice" or parameter.helps is not None

    @property
    def steps(self) -> list[Effect]:
        return [effect for effect in self.effects if self.is_step(effect)]

    @property
    def choices(self) -> list[Effect]:
        """The best other option of each choice that is no step."""
        return [effect for effect in self.effects if not self.is_step(effect)]
