"""The activities of a sequence, and calls of containers.

Each has two types: its stage type, and the `CJS` class of its record, which stands in where the first is not given.
"""

from collections.abc import Iterator

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import Link, LinkType
from dsmigrate.model.places import Value
from dsmigrate.model.properties import Properties
from dsmigrate.model.stages import Stage

TRIGGERS = {
    "0": "unconditional",
    "1": "otherwise",
    "2": "ok",
    "3": "failed",
    "4": "warning",
    "5": "user_status",
    "6": "custom",
    "7": "return_value",
}
"""The meanings of 1 and 5 are inferred. 5 and 7 hold the right-hand part of a comparison, such as `= 0`."""
CONDITION = "TriggerExpression"
_HAVE_CONDITIONS = frozenset({"custom", "return_value", "user_status"})


def parsable_text(expression: Value) -> str:
    """An expression's text, with spaces for the operator that opens half of a comparison, so that offsets hold."""
    if expression.name != CONDITION or not expression.text.lstrip().startswith(("=", "<", ">", "# ")):
        return expression.text
    return expression.text.lstrip().removeprefix("#").lstrip("=<> ").rjust(len(expression.text))


def expression_label(expression: Value) -> str:
    """An activity's expression, in the user's terms."""
    owner = expression.owner
    return f"the trigger {owner.link} of {owner.stage}" if owner.link else f"{expression.name} in {owner.stage}"


def default_cache_mode(pipeline: Properties) -> Value:
    return pipeline.value("default_cache_mode")


def default_error_policy(pipeline: Properties) -> str:
    return pipeline.text("default_error_policy", "fail_on_error")


class Activity(Stage, types=["CSequencer", "CJSSequencer", "CCondition", "CJSCondition"]):
    @staticmethod
    def trigger(link: Link) -> str:
        return TRIGGERS.get(link.source.properties.text("ConditionType", "0"), "custom")

    @classmethod
    def condition(cls, link: Link) -> Value | None:
        """None for the triggers that hold only a caption. Parse its `parsable_text`."""
        return link.source.properties.first(CONDITION) if cls.trigger(link) in _HAVE_CONDITIONS else None

    def is_computed(self, setting: Value) -> bool:
        """A pipeline's node can take a setting from an expression, which leaves the setting itself blank."""
        return f"{setting.name}/expression" in self.properties.texts

    @property
    def cache_mode(self) -> Value:
        """Of a pipeline's node; blank where the pipeline's default holds."""
        return self.properties.value("cache_mode")

    @property
    def error_policy(self) -> str:
        """Of a pipeline's node; blank where the pipeline's default holds."""
        return self.properties.text("error_policy")

    @cached_property
    def _expressions(self) -> list[Value]:
        values = [*self.arguments, *[each.expression for each in self.variables], *map(self.condition, self.outputs)]
        computed = [self.properties.value(key) for key in self.properties.texts if key.endswith("/expression")]
        return [*filter(None, values), *computed]

    def expressions(self) -> Iterator[Value]:
        return iter(self._expressions)


class JobActivity(Activity, types=["CJobActivity", "CJSJobActivity"]):
    @property
    def job(self) -> Value:
        return self.properties.value("Jobname")


class RoutineActivity(Activity, types=["CRoutineActivity", "CJSRoutineActivity"]):
    @property
    def routine(self) -> Value:
        return self.properties.first("Routinename", "CatalogueName") or self.properties.value("Routinename")

    @property
    def routine_name(self) -> str:
        return self.routine.text.strip().removeprefix("DSU.").removeprefix("DSX.")


class CommandActivity(Activity, types=["CExecCommandActivity", "CJSExecCmdActivity"]):
    @property
    def command(self) -> Value:
        return self.properties.value("Path")

    @property
    def command_arguments(self) -> Value:
        return self.properties.value("Parameters")

    @property
    def is_routine_placeholder(self) -> bool:
        """The importer made this Bash node of a Routine activity."""
        return self.properties.text("componentLabelRef").startswith("Routine activity")


class UserVariables(Activity, types=["CUserVarsActivity", "CJSUserVarsActivity"]):
    pass


class StartLoop(Activity, types=["CStartLoopActivity", "CJSStartLoopActivity"]):
    @property
    def end_ids(self) -> list[str]:
        """The End Loop activities that lead back here."""
        return [link.source.stage_id for link in self.inputs if link.type is LinkType.LOOP]


class EndLoop(Activity, types=["CEndLoopActivity", "CJSEndLoopActivity"]):
    pass


class ExceptionHandler(Activity, types=["CExceptionHandler", "CJSExceptionHandler"]):
    pass


class Terminator(Activity, types=["CTerminatorActivity", "CJSTerminatorActivity"]):
    @property
    def final_message(self) -> Value:
        return self.properties.value("FinalMessage")


class WaitForFile(Activity, types=["CWaitForFileActivity", "CJSWaitFileActivity"]):
    @property
    def path(self) -> Value:
        return self.properties.value("Path")


class Notification(Activity, types=["CNotificationActivity", "CJSMailActivity"]):
    @property
    def attachments(self) -> Value | None:
        """No genuine export shows this field, so any spelling of it counts."""
        return self.properties.first(*[key for key in self.properties.texts if "attach" in key.lower()])

    @property
    def job_status(self) -> Value | None:
        """The setting that puts the status of jobs in the mail, if it is on."""
        return self.properties.value("IncludeJobReports") if self.properties.flag("IncludeJobReports") else None


Work = JobActivity | CommandActivity | RoutineActivity
"""The activities that can fail, and that a restart can skip."""


class ContainerCall(Stage, types=["CContainerStage"]):
    @property
    def shared_container(self) -> Value | None:
        """None for a local container."""
        return self.properties.first("ContainerName")
