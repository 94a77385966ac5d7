"""The shell commands that jobs run, and what they come to once parameters and variables are filled in."""

from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered, remembered_in_estate
from dsmigrate.analysis.path_text import normalise
from dsmigrate.analysis.programs import job_started, script_run, with_variables
from dsmigrate.analysis.resolution import resolver_of
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.language import shell
from dsmigrate.model import Engine, Job, Properties, Value
from dsmigrate.model.assets import subroutines
from dsmigrate.model.views.activities import CommandActivity, RoutineActivity
from dsmigrate.model.views.records import ExternalFilter, RecordStage

UNIX, WINDOWS, UNIVERSE = "sh", "dos", "tcl"
_SHELL_OF_ROUTINE = {f"exec{name}{silent}": name for name in (UNIX, WINDOWS, UNIVERSE) for silent in ("", "silent")}


class ShellCommand(NamedTuple):
    values: tuple[Value, ...]
    """The command, then its arguments if they are a separate property."""
    shell: str = UNIX
    """A command activity counts as UNIX; its text tells if it is for Windows."""
    is_expression: bool = False
    """The argument of a routine activity, or a computed script. The others are text with `#parameters#`."""
    variables: tuple[Value, ...] = ()
    """The expressions that a Bash node is given as environment variables."""

    @property
    def at(self) -> Value:
        return self.values[0]

    @property
    def text(self) -> str:
        return " ".join([value.text for value in self.values])


class RealCommand(NamedTuple):
    """One alternative of a command. What has no known value still reads `#name#`."""

    source: ShellCommand
    text: str
    script: shell.Script
    commands: tuple[shell.Command, ...]
    """The script's, with its variables filled in."""


class StartedJob(NamedTuple):
    at: Value
    project: str
    job: str
    """Empty when it is known only at run time, as the project is."""


@summarised(Job)
def shell_commands(job: Job) -> Iterator[ShellCommand]:
    yield from _subroutine_commands(job.properties)
    for stage in job.stages:
        if isinstance(stage, RecordStage):
            for command in stage.commands:
                yield ShellCommand((command,))
        elif isinstance(stage, CommandActivity | ExternalFilter):
            yield from filter(None, [command_of(stage)])
        elif isinstance(stage, RoutineActivity):
            if (name := shell_of(stage.routine.text)) and stage.arguments and stage.arguments[0]:
                yield ShellCommand(stage.arguments[:1], name, is_expression=True)
        elif job.engine is Engine.SERVER or stage.type == "PxSVTransformer":
            yield from _subroutine_commands(stage.properties)


def command_of(stage: CommandActivity | ExternalFilter) -> ShellCommand | None:
    if computed := stage.properties.first("Path/expression"):
        return ShellCommand((computed,), is_expression=True, variables=stage.arguments)
    values = tuple(filter(None, (stage.command, stage.command_arguments)))
    return ShellCommand(values, variables=stage.arguments) if values else None


def shell_of(routine: str) -> str | None:
    """The shell to which a built-in routine such as ExecSH hands its argument."""
    return _SHELL_OF_ROUTINE.get(routine.strip().removeprefix("DSU.").lower())


def _subroutine_commands(properties: Properties) -> Iterator[ShellCommand]:
    for subroutine in subroutines(properties):
        if (name := shell_of(subroutine.name)) and subroutine.argument:
            yield ShellCommand((subroutine.argument,), name)


def real_commands(asset: Summary, estate: Estate) -> list[RealCommand]:
    return _resolve(asset, estate) if shell_commands.of(asset) else []


@remembered_in_estate
def _resolve(asset: Summary, estate: Estate) -> list[RealCommand]:
    resolver = resolver_of(estate)
    found = []
    for source in shell_commands.of(asset):
        resolve = resolver.evaluate if source.is_expression else resolver.expand
        given = {value.name: resolver.evaluate(asset, value.text).texts for value in source.variables}
        environments = [
            {name: texts[min(index, len(texts) - 1)] for name, texts in given.items()}
            for index in range(max(map(len, given.values()), default=1))
        ]
        for text in resolve(asset, source.text).texts:
            script = shell.Script() if source.shell == UNIVERSE else shell.parse(text, windows=source.shell == WINDOWS)
            found += [RealCommand(source, text, script, with_variables(script.commands, each)) for each in environments]
    return found


def started_jobs(asset: Summary, estate: Estate) -> list[StartedJob]:
    """The jobs that an asset starts with `dsjob -run` or `cpdctl dsjob run`."""
    return _started(asset, estate) if shell_commands.of(asset) else []


@remembered_in_estate
def _started(asset: Summary, estate: Estate) -> list[StartedJob]:
    found = {}
    for real in _resolve(asset, estate):
        for started in filter(None, map(job_started, real.commands)):
            found[real.source.at.address, started] = StartedJob(real.source.at, *started)
    return list(found.values())


@remembered
def scripts(estate: Estate) -> dict[str, list[Summary]]:
    """The scripts and programs that no export holds, in order of path, each with the assets that run it."""
    users: dict[str, dict[Summary, None]] = {}
    for asset in estate.having(shell_commands):
        for real in real_commands(asset, estate):
            for path in filter(None, map(script_run, real.commands)):
                users.setdefault(normalise(path), {})[asset] = None
    return {path: list(users[path]) for path in sorted(users)}
