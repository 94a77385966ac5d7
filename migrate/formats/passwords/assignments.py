"""Where an asset gives a name its value, under names that mean the same throughout the estate.

Such a name is `Job/parameter`, `Set/member`, `Sequence/Activity.variable`, `Routine/argument`, `Routine/1` for an
argument by position, `Routine/Ans` for its result, or `$VARIABLE`. Projects are not told apart: a set is often exported
from another project than its jobs, and to hide too much is the smaller harm.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from dsmigrate.formats.passwords.asset_texts import Holder, Slot, field, stated_values
from dsmigrate.model import Engine, Job, Kind, Routine, Stage
from dsmigrate.model.assets import subroutines
from dsmigrate.model.secrets import is_secret_name, reveal
from dsmigrate.model.secrets.operands import STRING, calls
from dsmigrate.model.secrets.search import Span, folded, looks_like_password
from dsmigrate.model.views.activities import ContainerCall, JobActivity, RoutineActivity

RESULT = "Ans"
_STATEMENT = (
    r"(?m)(?:\n|;|then\b(?<!\wthen)|else\b(?<!\welse))[ \t]*+(?:equ(?:ate)?[ \t]++)?([a-z][\w.$]*+)[ \t]*+(?::?=|to\b)"
    rf"""(?=((?:{STRING}|[^;\n"']){{1,1000}}+))"""
)
_EXPRESSION = r"""(?is)$|["'].*["']|[\w.]*+\s*+\(.*\)|if\s|@[a-z]++$|\d{1,3}$|(?-i:DS[A-Z][a-z]\w*+)$"""
_ATTACHED = r"""dsattachjob(?<!\wdsattachjob)[ \t]*+\([ \t]*+["']([^"'.\n]++)"""


class Assignment(NamedTuple):
    target: str
    slot: Slot
    expression: Span | None = None
    """None if the text is a property, with references between `#` marks."""


def qualified(scope: str, name: str) -> str:
    group, dot, member = name.partition(".")
    if (member or name).startswith("$"):
        return member or name
    return f"{group}/{member}" if dot else f"{scope}/{name}"


def routine_name(written: str) -> str:
    return written.strip().removeprefix("DSU.")


def callee(stage: Stage) -> str | None:
    if isinstance(stage, JobActivity):
        return stage.job.text.strip()
    if isinstance(stage, RoutineActivity):
        return stage.routine_name
    return stage.properties.text("ContainerName") if isinstance(stage, ContainerCall) else None


def basic_code(holder: Holder) -> Slot | None:
    if not isinstance(holder, Job | Routine):
        return None
    key = "Source" if isinstance(holder, Routine) else "JobControlCode"
    return Slot(holder.properties.texts, key) if key in holder.properties.texts else None


@lru_cache(maxsize=1)
def set_in_code(code: str) -> Sequence[tuple[str, Span]]:
    """The parameters that BASIC sets. A handle is not followed: each counts for every job that the code attaches."""
    if "dssetparam" not in (lowered := folded(code)):
        return ()
    jobs = dict.fromkeys([code[slice(*found.span(1))] for found in re.finditer(_ATTACHED, lowered)])
    settings = [spans for spans in calls(code, "DSSetParam") if len(spans) == 3]
    return [(qualified(job, code[slice(*name)].strip(" \t\"'")), value) for _, name, value in settings for job in jobs]


def _statements(code: str) -> Iterator[tuple[str, Span]]:
    """The name and the value of each assignment."""
    code = f"\n{code}"  # So that the first line starts as the others do.
    for found in re.finditer(_STATEMENT, folded(code)):
        yield code[found.start(1) : found.end(1)], (found.start(2) - 1, found.end(2) - 1)


class Assignments:
    def __init__(self, holder: Holder, functions: Collection[str]) -> None:
        """Only what is passed to these functions counts."""
        self.holder = holder
        self._functions = functions

    @cached_property
    def _stages(self) -> dict[str, Stage]:
        return {stage.name: stage for stage in self.holder.stages} if isinstance(self.holder, Job) else {}

    def name(self, written: str) -> str:
        """What a name in one of the asset's texts stands for."""
        if "/" in written:
            return written
        written = written.removeprefix("params.").removeprefix("param_sets.")
        group, dot, member = written.partition(".")
        stage = self._stages.get(group) if dot else None
        if isinstance(stage, RoutineActivity) and member == "$ReturnValue":
            return f"{stage.routine_name}/{RESULT}"
        is_own = stage or group == "vars" or (isinstance(self.holder, Routine) and not written.startswith("$"))
        return f"{self.holder.name}/{written}" if is_own else qualified(self.holder.name, written)

    def is_unquoted_text(self, expression: str) -> bool:
        """In a sequence, a password typed without quotes, or one in the oldest encrypted form, names nothing."""
        job = self.holder
        if not isinstance(job, Job) or job.kind is not Kind.SEQUENCE or re.match(_EXPRESSION, expression.strip()):
            return False
        first = re.split(r"[\s.:\[]", expression.strip())[0].strip("#")
        is_misspelt = expression.isidentifier() and is_secret_name(expression) and not looks_like_password(expression)
        return not (first in self._stages or job.parameter(first) or is_misspelt)

    def __iter__(self) -> Iterator[Assignment]:
        holder = self.holder
        yield from (Assignment(qualified(holder.name, name), slot) for name, slot in stated_values(holder))
        if code := basic_code(holder):
            text = reveal(code.text)
            yield from (Assignment(self.name(name), code, span) for name, span in _statements(text))
            yield from (Assignment(target, code, span) for target, span in set_in_code(text))
            yield from self._passed_to_functions(code)
        if isinstance(holder, Job):
            for target, slot in self._expressions(holder):
                yield Assignment(target, slot, (0, len(reveal(slot.text))))
                yield from self._passed_to_functions(slot)
            yield from self._properties(holder)

    def _expressions(self, job: Job) -> Iterator[tuple[str, Slot]]:
        is_sequence = job.engine is Engine.SEQUENCE
        for stage in job.stages:
            arguments = stage.arguments if is_sequence else ()
            scope = callee(stage) if arguments else None
            for argument in arguments:
                slot = field(argument, "text")
                yield (f"${argument.name.lstrip('$')}" if scope is None else qualified(scope, argument.name)), slot
                yield f"{job.name}/{stage.name}.{argument.name}", slot  # A later activity can read it back.
            prefix = "vars." if job.kind is Kind.PIPELINE else f"{stage.name}." if is_sequence else ""
            for variable in stage.variables:
                parts = variable.expression, variable.initial
                yield from ((f"{job.name}/{prefix}{variable.name}", field(part, "text")) for part in parts)
        for key in job.properties.texts:
            if key.startswith("variables/"):
                yield f"{job.name}/vars.{key.split('/')[1]}", Slot(job.properties.texts, key)
        for link in job.links:
            derived = (column for column in link.columns if column.derivation)
            yield from ((f"{link.name}/{column.name}", field(column, "derivation")) for column in derived)

    def _properties(self, job: Job) -> Iterator[Assignment]:
        for properties in job.properties, *[stage.properties for stage in job.stages]:
            for call in subroutines(properties):
                if call.argument:
                    yield Assignment(f"{call.name}/1", Slot(properties.texts, call.argument.name))
        for stage in job.stages:
            if "DelimitedLoopValues" in stage.properties.texts:
                yield Assignment(
                    f"{job.name}/{stage.name}.$Counter", Slot(stage.properties.texts, "DelimitedLoopValues")
                )
            for argument in stage.arguments if job.engine is not Engine.SEQUENCE else ():
                yield Assignment(qualified(callee(stage) or "", argument.name), field(argument, "text"))

    def _passed_to_functions(self, slot: Slot) -> Iterator[Assignment]:
        for function in self._functions if "(" in reveal(slot.text) else ():
            for spans in calls(reveal(slot.text), function):
                yield from (Assignment(f"{function}/{at}", slot, span) for at, span in enumerate(spans, 1))
