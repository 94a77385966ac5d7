"""Where an estate names the directories of its old engine."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from dsmigrate.analysis.commands import UNIVERSE, WINDOWS, ShellCommand, shell_commands
from dsmigrate.analysis.data_uses import FileUse, Storage
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.expressions import expressions_of
from dsmigrate.analysis.files import file_uses, other_paths, schema_files
from dsmigrate.analysis.memo import remembered, remembered_in_estate
from dsmigrate.analysis.parameter_uses import ParameterUse, Syntax, parameter_uses
from dsmigrate.analysis.path_text import Relocation, identity, is_absolute, root_of
from dsmigrate.analysis.resolution import DEFERRED
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.language import shell
from dsmigrate.language.expression import Node, Operation, String
from dsmigrate.model import Asset, Engine, Job, Kind, ParameterSet, Value
from dsmigrate.model.views.extensions import JAVA_TYPES, java_settings

_OWN_RULE = "$APT_CONFIG_FILE"
_TAKES_PATTERNS = frozenset({"sed", "awk", "gawk", "nawk", "grep", "egrep", "perl", "expr", "tr", "cut"})
_RUNS_ELSEWHERE = frozenset({"ssh", "rsh", "hdfs", "hadoop"})
_MAY_HOLD_PATH = re.compile(r"(?<![\w#.})])/\.?\w|[A-Za-z]:[/\\]|\\\\\w|^[A-Z]:$")
_HAS_ARGUMENTS = re.compile(r"\s(?:--?\w|[/|<>])")
_URL_QUERY = re.compile(r"^\S*\?\w+=")
_LIST_SEPARATOR = re.compile(r";|(?<=..):(?=/[^/])")
_PATTERN = re.compile(r"[\^|{}\n]|/[a-z]?$")


class Place(StrEnum):
    FILE = "file"
    COMMAND = "command"
    PARAMETER = "parameter"
    """A default, or a value in a value set."""
    EXPRESSION = "expression"
    PROJECT_DEFAULT = "project default"
    """The path stands in a DSParams file, and `at` is the default that defers to it."""


PARAMETER_PLACES = (Place.PARAMETER, Place.PROJECT_DEFAULT)


class WrittenPath(NamedTuple):
    at: Value
    path: str
    """As it stands in `at`: an absolute path, or a file's path with parameters and a backslash."""
    place: Place


class Directory(NamedTuple):
    path: str
    """A key for the settings' `[paths]`."""
    users: list[Summary]
    """The assets that name it. It may have none, if only a DSParams file does."""
    moved_to: str | None


@remembered
def relocation_of(estate: Estate) -> Relocation:
    return Relocation(estate.paths)


def paths_in_command(text: str, windows: bool = False) -> Iterator[tuple[str, shell.Word]]:
    """The absolute paths among a command's words, and after the `=` or `@` of an option."""
    if not _MAY_HOLD_PATH.search(text):
        return
    script = shell.parse(text, windows=windows)
    for command in script.commands:
        words = command.words[:1] if command.program in _RUNS_ELSEWHERE else command.words
        for word in (*command.prefix, *words, *[redirection.target for redirection in command.redirections]):
            # A Unix shell takes the backslashes out of a Windows path.
            written = text[word.start : word.end].strip("\"'")
            value = written if "\\" in written else word.value
            path = value if is_absolute(value) else re.split("[=@]", value, maxsplit=1)[-1]
            is_switch = script.is_windows and path.startswith("/") and path.count("/") == 1
            is_pattern = command.program in _TAKES_PATTERNS and (_PATTERN.search(path) or "/ " in path)
            if is_absolute(path) and not is_switch and not is_pattern:
                yield path, word


def paths_in_value(text: str) -> list[str]:
    """A parameter holds one path, or a list of them as `$PATH` does; anything with options in it is a command."""
    text = text.strip()
    if not _MAY_HOLD_PATH.search(text) or _URL_QUERY.search(text):
        return []
    if not is_absolute(text) or _HAS_ARGUMENTS.search(text):
        return [path for path, _ in paths_in_command(text)] if " " in text else []
    return [path for path in _LIST_SEPARATOR.split(text) if is_absolute(path)]


def _expression_paths(job: Job) -> Iterator[WrittenPath]:
    """In a sequence's string literals, other than those that go on from a directory: `Dir : "/in"`."""
    for value, expression in expressions_of(job).computed:
        if expression.strings and _MAY_HOLD_PATH.search(value.text):
            continuing = {part.start for node in expression.nodes for part in _continuations(node)}
            for literal in expression.strings:
                text = f"_{literal.value}" if literal.start in continuing else literal.value
                yield from (WrittenPath(value, path, Place.EXPRESSION) for path in paths_in_value(text))


def _java_paths(job: Job) -> Iterator[WrittenPath]:
    """Like a literal in an expression, each goes to code whose use of it cannot be followed."""
    for settings in [java_settings(stage) for stage in job.stages if stage.type in JAVA_TYPES]:
        for line in settings.text.splitlines():
            if is_absolute(path := line.partition("=")[2].strip()):
                yield WrittenPath(settings, path, Place.EXPRESSION)


def _continuations(node: Node) -> Iterator[Node]:
    if isinstance(node, Operation) and node.operator in (":", "+"):
        for before, part in pairwise(node.operands):
            if not (isinstance(before, String) and before.value[-1:] in ("", " ")):
                yield part


def file_paths(asset: Summary) -> list[Value]:
    return _file_paths(file_uses.of(asset), schema_files.of(asset), other_paths.of(asset))


def _file_paths(data: Iterable[FileUse], schemas: Iterable[Value], others: Iterable[Value]) -> list[Value]:
    """The properties that each hold one path. Hashed files are left out, as they cannot move as files."""
    return [*[use.at for use in data if use.storage is not Storage.HASHED_FILE], *schemas, *others]


@summarised(Asset)
def written_paths(asset: Asset) -> Iterator[WrittenPath]:
    if isinstance(asset, Job):
        for value in _file_paths(file_uses(asset), schema_files(asset), other_paths(asset)):
            path = value.text.strip()
            if is_absolute(path) or ("\\" in path and value.references):
                yield WrittenPath(value, path, Place.FILE)
        for command in shell_commands(asset):
            yield from _command_paths(command)
        if asset.engine is Engine.SEQUENCE:
            yield from _expression_paths(asset)
        yield from _java_paths(asset)
    for parameter in asset.parameters:
        if _MAY_HOLD_PATH.search(parameter.default):
            yield from _parameter_paths(parameter.default_value)
    for value_set in asset.value_sets if isinstance(asset, ParameterSet) else ():
        for value in value_set.values:
            yield from _parameter_paths(value)


def _command_paths(command: ShellCommand) -> Iterator[WrittenPath]:
    if not command.is_expression and command.shell != UNIVERSE:
        for path, word in paths_in_command(command.text, command.shell == WINDOWS):
            yield WrittenPath(command.values[-1 if word.start > len(command.at.text) else 0], path, Place.COMMAND)


def _parameter_paths(value: Value) -> list[WrittenPath]:
    paths = paths_in_value(value.text) if value.name != _OWN_RULE else []
    return [WrittenPath(value, path, Place.PARAMETER) for path in paths]


def _deferred_paths(asset: Summary, estate: Estate) -> Iterator[WrittenPath]:
    for parameter in asset.parameters:
        if parameter.default.strip() in DEFERRED:
            for path in _project_paths(estate).get(parameter.name, ()):
                yield WrittenPath(parameter.default_value, path, Place.PROJECT_DEFAULT)


@remembered
def _project_paths(estate: Estate) -> dict[str, list[str]]:
    return {
        name: [path for variable in variables for path in paths_in_value(variable.default)]
        for name, variables in estate.environment.items()
        if name != _OWN_RULE
    }


def old_paths(asset: Summary, estate: Estate) -> list[WrittenPath]:
    """The paths of the old engine that stand in an asset, or in the project defaults that it takes."""
    written = written_paths.of(asset) + (tuple(_deferred_paths(asset, estate)) if estate.environment else ())
    if not written:
        return []
    is_old = relocation_of(estate).is_old
    return [
        found
        for found in written
        if is_old(found.path) and not (found.place in PARAMETER_PLACES and _is_only_appended(found.at, asset, estate))
    ]


def uses_of(name: str, asset: Summary, estate: Estate) -> list[tuple[Summary, ParameterUse]]:
    """Where a job uses its parameter, or where jobs use a member of a set."""
    if asset.kind is not Kind.PARAMETER_SET:
        return [(asset, use) for use in parameter_uses.of(asset) if use.name == name]
    return _member_uses(asset, estate).get(name, [])


@remembered_in_estate
def _member_uses(parameter_set: Summary, estate: Estate) -> dict[str, list[tuple[Summary, ParameterUse]]]:
    uses: dict[str, list[tuple[Summary, ParameterUse]]] = {}
    for user in dict.fromkeys([user for user, _ in estate.users(parameter_set)]):
        for use in parameter_uses.of(user):
            name, _, member = use.name.partition(".")
            if name == parameter_set.name:
                uses.setdefault(member, []).append((user, use))
    return uses


def _is_only_appended(value: Value, asset: Summary, estate: Estate) -> bool:
    """A value such as `/in` is no root where it always follows something else: `#Base##Sub#`."""
    uses = uses_of(value.name, asset, estate)
    return bool(uses) and not any(starts_path(use) for _, use in uses)


def starts_path(use: ParameterUse) -> bool:
    if use.syntax is not Syntax.HASHES or use.at.text.startswith(f"#{use.name}#"):
        return True
    return any(not before or before[-1] in " \t\n\"'=@<>(,;" for before in use.at.text.split(f"#{use.name}#")[:-1])


@remembered
def directories(estate: Estate) -> list[Directory]:
    """The old engine's root directories, in order, with those that `[paths]` maps onto themselves left out."""
    relocation = relocation_of(estate)
    named: list[tuple[str, Summary | None]] = [
        (found.path, asset) for asset in estate.assets for found in old_paths(asset, estate)
    ]
    named += [(path, None) for paths in _project_paths(estate).values() for path in paths if relocation.is_old(path)]
    spellings: dict[str, str] = {}
    users: dict[str, dict[Summary, None]] = {}
    for path, asset in named:
        root = root_of(path)
        key = identity(root)
        spellings[key] = min(root, spellings.get(key, root))
        known = users.setdefault(key, {})
        if asset is not None:
            known[asset] = None
    return [Directory(root, list(users[key]), relocation.move(root)) for key, root in sorted(spellings.items())]
