"""A command needs something that only the old engine has.

## Why it matters
Commands run under Bash in a Linux container. The engine's tools (`dsjob`, `dsadmin`, `orchadmin`, `dsrecords`, `uvsh`
and the like) cannot be counted on there, nor can a Windows shell, and no export holds the scripts that commands call.
`cpdctl dsjob` has other exit codes too: 0 is success and 1 is warnings, where they were 1 and 2.

## What to do
Replace `dsjob` with a job node or with `cpdctl dsjob run --wait`, and correct the tests of its exit code or set
`ENABLE_IIS_EXITCODE=1`. Rewrite Windows commands for Bash. Copy each script to a mounted volume, and read it for the
same faults. A command that is known only at run time is listed as unchecked.
"""

from collections.abc import Iterator

from dsmigrate.analysis import programs
from dsmigrate.analysis.commands import UNIVERSE, RealCommand, real_commands, shell_commands
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.path_text import NEXTGEN_STORAGE, file_name
from dsmigrate.analysis.placeholders import scripts_called
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.language.expression import COMPARISONS, Call, Name, Node, Number, Operation
from dsmigrate.language.shell import Command
from dsmigrate.model import Engine, Finding, Generation, Job, RuleSet, Scope, Severity, Unchecked, Value
from dsmigrate.model.views.activities import CommandActivity
from dsmigrate.rules import rule

_OLD_WARNINGS = "2"
"""The one code that the new scheme lacks."""


@rule(RuleSet.MIGRATION, Severity.ACTION, needs=[shell_commands])
def check(asset: Summary, estate: Estate) -> Iterator[Finding[None] | Unchecked]:
    """The alternatives of one command often need the same thing, which is said once."""
    seen = set()
    for real in real_commands(asset, estate):
        for result in _needs(real, asset):
            key = real.source.at.address, result.key if isinstance(result, Finding) else None
            if key not in seen:
                seen.add(key)
                yield result


def _needs(real: RealCommand, asset: Summary) -> Iterator[Finding[None] | Unchecked]:
    at = real.source.at
    who = at.owner.stage or f"the {'before' if at.name.startswith('Before') else 'after'}-job command"
    if real.source.shell == UNIVERSE:
        if real.source.is_expression:  # `before-after-routine` reports the subroutine.
            yield Finding(at, f"{who} runs a UniVerse command", cause="tool uvsh", key="uvsh")
        return
    if real.script.is_windows or any(map(programs.is_for_windows, real.commands)):
        yield Finding(at, f"{who} runs a Windows command", key="Windows")
    elif real.script.error:
        yield Unchecked(at, f"the command of {who} does not parse: {real.script.error}")
    for command in real.commands:
        if tool := programs.engine_tool(command):
            tests = ", and its old exit codes are tested" if tool == "dsjob" and _codes(real, asset) - {"0"} else ""
            yield Finding(at, f"{who} calls the engine tool {tool}{tests}", cause=f"tool {tool}", key=tool)
        elif script := programs.script_run(command):
            yield from _script(at, who, script, asset)
        elif programs.is_unknown(command):
            yield Unchecked(at, f"the program that {who} runs is known only at run time")
        elif _has_new_codes(command, real) and _OLD_WARNINGS in _codes(real, asset):
            yield Finding(at, f"{who} is tested for exit code 2, which cpdctl dsjob does not give", key="exit code")


def _script(at: Value, who: str, path: str, asset: Summary) -> Iterator[Finding[None]]:
    is_in_place = asset.generation is Generation.NEXTGEN and path.startswith(NEXTGEN_STORAGE)
    if not is_in_place and not scripts_called(path):  # A routine's dummy script has its own rules.
        name = file_name(path)
        yield Finding(
            at, f"{who} runs {path}, which must be moved", scope=Scope.ESTATE, cause=f"script {name}", key=name
        )


def _has_new_codes(command: Command, real: RealCommand) -> bool:
    return bool(programs.job_started(command)) and "ENABLE_IIS_EXITCODE" not in real.text


def _codes(real: RealCommand, asset: Summary) -> set[str]:
    """The numbers that the command's exit code is compared with, by triggers or within the script."""
    codes = set(_codes_by_stage(asset).get(real.source.at.owner.stage, ()))
    for command in real.commands:
        if command.path in ("[", "[[", "test"):
            words = command.arguments
            codes |= {code for left, code in zip(words, words[2:], strict=False) if left == "$?"}
    return codes


@remembered
def _codes_by_stage(asset: Summary) -> dict[str | None, list[str]]:
    codes: dict[str | None, list[str]] = {}
    for stage, code in tested_exit_codes.of(asset):
        codes.setdefault(stage, []).append(code)
    return codes


@summarised(Job, Engine.SEQUENCE)
def tested_exit_codes(job: Job) -> Iterator[tuple[str, str]]:
    """The name of a command activity, and a number that its return value is compared with."""
    for stage in job.stages_of(CommandActivity):
        for link in stage.outputs:
            if stage.trigger(link) == "return_value" and (condition := stage.condition(link)):
                yield stage.name, condition.text.lstrip("=<># ").strip()
    for _, expression in expressions_of(job).computed:
        for node in expression.nodes if "ReturnValue" in expression.text else ():
            if isinstance(node, Operation) and node.operator in COMPARISONS:
                stages = filter(None, (_returning_stage(operand, job) for operand in node.operands))
                yield from ((name, code.value) for name in stages for code in node.operands if isinstance(code, Number))


def _returning_stage(node: Node, job: Job) -> str | None:
    if isinstance(node, Name) and node.member == "$ReturnValue":
        return node.qualifier
    if isinstance(node, Call) and node.function.endswith("getreturnvalue") and node.arguments:
        task = node.arguments[0]
        stage = job.by_id.get(task.member) if isinstance(task, Name) else None
        return stage.name if stage else None
    return None
