"""One routine as a Python module."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from dsmigrate.fixers.basic import flow
from dsmigrate.fixers.basic.blocks import BlockWriter, indented
from dsmigrate.fixers.basic.bundle import RUNTIME_MODULE
from dsmigrate.fixers.basic.expressions import literal
from dsmigrate.fixers.basic.layout import import_lines, wrapped
from dsmigrate.fixers.basic.passwords import masked_source
from dsmigrate.fixers.basic.problems import MEND, REWRITE, USE_SHELL, Problem, Refusal
from dsmigrate.fixers.basic.results import Outline, RoutineSource
from dsmigrate.fixers.basic.runtime.conversions import conversions, formatter
from dsmigrate.fixers.basic.runtime.state import Unsupported
from dsmigrate.fixers.basic.runtime.system import ON_WINDOWS, SYSTEM_CODES, UNIX_SHELLS
from dsmigrate.fixers.basic.scope import ROUTINE_NAME, Scope, function_name, module_name
from dsmigrate.language.basic import ParseError, Program, constant, parse_program, pieces
from dsmigrate.language.basic.statements import Body, Command, Comment, variable_of
from dsmigrate.language.expression import Call, Name
from dsmigrate.model.secrets import is_secret_name

__all__ = ["Module", "masked_source", "write_module"]

_ENGINE_TOOL = re.compile(r"(?:^|[\s/;|&(`])(dsjob|dsadmin|dssh|uvsh|orchadmin|dsrecords|istool)(?![\w.-])")


class Module(NamedTuple):
    outline: Outline
    python: str = ""


def write_module(routine: RoutineSource, source: str, changes: Mapping[str, frozenset[int]]) -> Module:
    """Translate a routine, given which arguments the routines that it calls change."""
    try:
        if not ROUTINE_NAME.fullmatch(routine.name):
            problem = Problem(1, "its name cannot be that of a script", "Rename it, with letters, digits and dots.")
        elif not source.strip():
            problem = Problem(1, "the export does not hold its source", "Export it again, with its source code.")
        else:
            return _ModuleWriter(routine, source, changes).module()
    except ParseError as error:
        problem = Problem(error.line, f"it does not parse: {error.reason}", REWRITE)
    except RecursionError, MemoryError, SyntaxError:
        problem = Problem(1, "it is nested too deeply for Python", "Split it into smaller routines.")
    return Module(Outline(routine.name, (problem,)))


class _ModuleWriter:
    def __init__(self, routine: RoutineSource, source: str, changes: Mapping[str, frozenset[int]]) -> None:
        self.routine = routine
        self.program = parse_program(source)
        self.problems: list[Problem] = []
        self.parameters, self.is_subroutine = routine.arguments, routine.subroutine
        self.read_header()
        self.body = self.completed(self.program.body)
        self.scope = Scope(routine.name, self.parameters, self.body, changes)
        self.writer = BlockWriter(self.scope, self.body, source)

    def read_header(self) -> None:
        for statement in self.program.body:
            if isinstance(statement, Command) and statement.keyword in ("function", "subroutine"):
                self.is_subroutine = statement.keyword == "subroutine"
                declared = [it for call in statement.arguments if isinstance(call, Call) for it in call.arguments]
                self.parameters = tuple(map(variable_of, declared))
        if self.is_subroutine and not self.parameters:
            self.parameters = ("InputArg", "ErrorCode")
        count = len(self.parameters)
        expected = 2 if self.is_subroutine else len(self.routine.arguments) or count
        if count != expected or len(set(self.parameters) - {""}) != count:
            self.problems.append(Problem(1, f"its first line does not name {expected} distinct arguments", MEND))

    def completed(self, body: Body) -> Body:
        """The body without its final END, and with the RETURN that DataStage adds."""
        for place, statement in enumerate(body):
            if isinstance(statement, Command) and statement.keyword == "end" and not statement.arguments:
                after = [it for it in body[place + 1 :] if not isinstance(it, Comment)]
                if after and not (flow.never_falls_through(body[:place]) and flow.is_command(after[0], "return")):
                    self.problems.append(Problem(statement.line, "an END closes no block, and code follows it", MEND))
                    return tuple(it for it in body if not flow.is_command(it, "end"))
                body = body[:place]
                break
        answer = () if self.is_subroutine else (Name("Ans", 0, 0),)
        return body if flow.never_falls_through(body) else (*body, Command.plain("return", 0, *answer))

    def module(self) -> Module:
        scope = self.scope
        constants = self.constants()
        function = self.function()
        problems = [*self.problems, *self.writer.problems, *flow.label_problems(self.body)]
        if not scope.called.isdisjoint(("iconv", "oconv", "fmt", "iconvs", "oconvs", "fmts", "dsexecute", "system")):
            problems += _argument_problems(self.program)
        changed = frozenset(place for place, name in enumerate(self.parameters) if name in scope.assigned)
        checksum = zlib.crc32(" ".join(masked_source(self.routine).split()).encode("utf-8", "replace"))
        outline = Outline(
            self.routine.name,
            tuple(problems),
            self.is_subroutine,
            self.parameters,
            changed,
            tuple(scope.uses),
            checksum,
        )
        if problems:
            return Module(outline)
        entry = self.entry_point(bool(changed))
        callees = sorted({f"import {module_name(use.callee)}" for use in scope.uses})
        title = f'"""The DataStage routine {self.routine.name}, translated from BASIC by dsmigrate."""'
        heading = "\n\n".join(
            "\n".join(lines)
            for lines in ([title], callees + import_lines(RUNTIME_MODULE, scope.imports), constants)
            if lines
        )
        python = "\n\n\n".join([heading, "\n".join(map(wrapped, function)), "\n".join(map(wrapped, entry))]) + "\n"
        compile(python, "<routine>", "exec")  # Python limits nesting; compiling runs nothing.
        return Module(outline, python)

    def constants(self) -> list[str]:
        lines = []
        for name, value in self.scope.constants.items():
            try:
                lines.append(f"{self.scope.identifier(name)} = {self.writer.value(value)}")
            except Refusal as refusal:
                self.problems.append(Problem(1, refusal.reason, refusal.suggestion))
        return lines

    def function(self) -> list[str]:
        scope, writer = self.scope, self.writer
        signature = f"def {function_name(self.routine.name)}({', '.join(map(scope.identifier, self.parameters))}):"
        (_, opening), *labelled = flow.sections(self.body)
        main = writer.block(opening)
        writer.in_section = True
        sections = [line for label, body in labelled for line in ("", *self.section(label, body))]
        setup = [f"{scope.identifier(name)} = {scope.runtime('Matrix')}()" for name in scope.arrays]
        if unassigned := [scope.identifier(name) for name in scope.unassigned if name not in self.parameters]:
            setup.append(" = ".join([*unassigned, scope.runtime("UNASSIGNED")]))
        preface = list(takewhile(lambda line: not line or line.startswith("#"), main)) if sections else []
        lines = [*preface, *setup, *sections, *[""] * bool(sections), *main[len(preface) :]]
        return [f"@{scope.runtime('routine')}", signature, *indented(lines[not lines[0] :] if lines else [])]

    def section(self, label: str, body: Body) -> list[str]:
        scope = self.scope
        scope.stored, scope.certain = {}, set(self.parameters)
        lines = self.writer.block(body)
        scope.unassigned |= scope.stored
        shared = [f"nonlocal {', '.join(map(scope.identifier, scope.stored))}"] if scope.stored else []
        return [f"def {scope.identifier(label, 'label')}():", *indented(shared + lines)]

    def entry_point(self, changes_arguments: bool) -> list[str]:
        routine = self.routine
        names = routine.arguments if len(routine.arguments) == len(self.parameters) else self.parameters
        secret = [name for name in names if name in routine.secret or is_secret_name(name)]
        withheld = [name for name in secret if name not in routine.read_back]
        arguments = [function_name(routine.name), literal(routine.name), _list(names)]
        arguments += ["changes_arguments=True"] * changes_arguments + ["before_after=True"] * self.is_subroutine
        arguments += [f"{key}={_list(value)}" for key, value in (("secret", secret), ("withheld", withheld)) if value]
        return ['if __name__ == "__main__":', f"    {self.scope.runtime('main')}({', '.join(arguments)})"]


def _list(names: Sequence[str]) -> str:
    return f"[{', '.join(map(literal, names))}]"


def _argument_problems(program: Program) -> Iterator[Problem]:
    """What the runtime would refuse, where the source already shows it."""
    calls = program.calls()
    asked = [(call.line, constant(it) or "") for call in calls if call.function == "system" for it in call.arguments]
    for line, code in asked:
        if code not in map(str, SYSTEM_CODES):
            yield Problem(line, "System() is asked about the old engine", REWRITE)
    # A routine that tests for Windows keeps its Windows commands for that case.
    shells = (*UNIX_SHELLS, "NT", "DOS") if any(code == str(ON_WINDOWS) for _, code in asked) else UNIX_SHELLS
    for call in calls:
        if len(call.arguments) < 2:
            continue
        first, second = map(constant, call.arguments[:2])
        if call.function == "dsexecute":
            command = "".join(constant(piece) or " " for piece in pieces(call.arguments[1]))
            if first is not None and first.upper() not in shells:
                yield Problem(call.line, "DSExecute runs a UniVerse or Windows command", USE_SHELL)
            elif tool := _ENGINE_TOOL.search(command):
                yield Problem(call.line, f"DSExecute runs {tool[1]}, a tool of the old engine", USE_SHELL)
        elif second is not None and call.function.removesuffix("s") in ("iconv", "oconv", "fmt"):
            try:
                (formatter if call.function.startswith("fmt") else conversions)(second)
            except Unsupported as error:
                yield Problem(call.line, str(error), REWRITE)
