"""Take the directory from the parameter set `MigrationPaths`, so that it is changed once for the whole project.

The member's default is the old directory, or the new one if `[paths]` maps it. Its name comes from that directory
alone, so it is the same in every run: `/data/in` gives `data_in`, and a directory that a name cannot spell exactly gets
a short code after it. If something else is called `MigrationPaths`, the set takes a number. Fix a project's exports
together, or include the earlier output, so that one set holds all the members. No caller has to pass the set.

A job from version 7, which has no parameter sets, gets a parameter of its own. The fix is unsafe for a relative path,
and where value sets or a caller could give the member another value. It is declined in a shared container, since every
job that uses the container would have to pass the set on.
"""

import itertools
import re
from collections.abc import Container
from functools import lru_cache
from hashlib import blake2b

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.moves import case_clash, destination
from dsmigrate.analysis.path_text import is_absolute, is_windows, normalise, split_fixed
from dsmigrate.analysis.summary import Summary
from dsmigrate.fixers import fixer
from dsmigrate.fixers.parameter_sets import FOR_PATHS, PATHS_SET, declare, has_sets, names_in_the_way
from dsmigrate.model import (
    CONTAINERS,
    REFERENCE,
    AddParameter,
    Declined,
    Edit,
    Finding,
    Fix,
    Kind,
    Parameter,
    ParameterType,
    ProvideParameterSet,
    Safety,
    SetText,
    Value,
)
from dsmigrate.model.secrets import Secret
from dsmigrate.model.views.assemblies import is_in_assembly
from dsmigrate.rules.files import hard_coded_path

_LONGEST_STEM = 40
_SPELT_EXACTLY = re.compile(r"/[a-z][a-z0-9]*(?:/[a-z0-9]+)*")
_MARKED = re.compile(r"#[\w.$]+#")
_PLAIN = re.compile(r"(?:[A-Za-z]:[/\\])?[\w/\\.*-]*")
_MORE_THAN_A_PATH = re.compile(r"^[~$%'\"]|[`\n]|\$[\w{(]|\s(?:/|[A-Za-z]:)|(?<!^[A-Za-z]):|^[A-Za-z]:(?![/\\])")


@fixer(hard_coded_path.check, Safety.SAFE)
def fix(finding: Finding[Value], asset: Summary, estate: Estate) -> Fix | Declined:
    value = finding.subject
    path = value.text.strip()
    written, rest = split_fixed(path)
    if asset.kind in CONTAINERS:
        return Declined("every job that uses this container would have to pass it the parameter set")
    if is_in_assembly(value):
        return Declined("the path is inside the stage's assembly: change it in the assembly editor")
    is_plain = _PLAIN.fullmatch(path)
    if isinstance(value.text, Secret) or (not is_plain and _MORE_THAN_A_PATH.search(_MARKED.sub("_", path))):
        return Declined("the property holds more than one plain path")
    if not is_plain and ("#" in REFERENCE.sub("", path) or "'" in written or '"' in written):
        return Declined("a # or a quote in the path could be misread once it holds a parameter")
    if written == "/":
        return Declined("the path names no directory below the root")
    old = normalise(written)
    moved = destination(old, estate)
    directory = moved if moved and not case_clash(path, estate) else old
    if has_sets(asset):
        reference, edits, doubt = _set_member(directory, asset, estate)
    else:
        reference, edits, doubt = _own_parameter(directory, asset)
    if not is_absolute(path):
        doubt = "the path is relative to the old project's directory"
    elif "\\" in path and not is_windows(path):
        doubt = "its backslashes are taken for separators"
    edits.append(SetText(asset.id, value.address, f"#{reference}#/" + rest.replace("\\", "/")))
    description = f"Take the directory {directory} from {reference}"
    return Fix(f"{description}; {doubt}", edits, Safety.UNSAFE) if doubt else Fix(description, edits, Safety.SAFE)


def _own_parameter(directory: str, job: Summary) -> tuple[str, list[Edit], str]:
    name = _free(f"Dir_{member_name(directory)}", {parameter.name.lower() for parameter in job.parameters})
    return name, [AddParameter(job.id, Parameter.new(name, ParameterType.STRING, directory))], ""


def _set_member(directory: str, job: Summary, estate: Estate) -> tuple[str, list[Edit], str]:
    sets, key = _sets(estate), (job.project, job.generation)
    if (paths := sets.get(key)) is None:
        paths = sets[key] = _PathSet(job, estate)
    member = paths.member(directory)
    reference = f"{paths.name}.{member.name}"
    edits: list[Edit] = [ProvideParameterSet(job.id, paths.name, (member,), FOR_PATHS), *declare(job, paths.name)]
    if paths.has_value_sets:
        return reference, edits, f"the value sets of {paths.name} must give it too"
    if paths.exists and any(given.name == reference for _, use in estate.users(job) for given in use.arguments):
        return reference, edits, "a caller passes another value for it"
    return reference, edits, ""


class _PathSet:
    """The set as the jobs of one project see it."""

    def __init__(self, job: Summary, estate: Estate) -> None:
        self.name = _set_name(estate)
        designs = estate.find(job, Target.PARAMETER_SET, self.name)
        self.exists = bool(designs)
        self.has_value_sets = any(design.value_sets for design in designs)
        known = [member for design in designs for member in design.parameters]
        self._meanings: dict[str, set[str]] = {}
        for member in known:
            meaning = destination(member.default, estate) or member.default
            self._meanings.setdefault(member.name.lower(), set()).add(meaning)
        self._members: dict[str, Parameter] = {}
        for member in sorted(known, key=lambda member: member.name):
            meaning, *others = self._meanings[member.name.lower()]
            if not others:
                self._members.setdefault(meaning, member)

    def member(self, directory: str) -> Parameter:
        """The one that already stands for the directory in every design of the set, or else a new one."""
        if directory not in self._members:
            name = member_name(directory)
            if name.lower() in self._meanings:
                name = _free(f"{name}__{_code(directory)}", self._meanings)
            self._members[directory] = Parameter.new(name, ParameterType.STRING, directory)
        return self._members[directory]


@remembered
def _sets(_: Estate) -> dict[tuple[str, str], _PathSet]:
    return {}


@lru_cache(maxsize=4096)
def member_name(directory: str) -> str:
    """Only a name with a code holds two underscores in a row, so two directories never share a name."""
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", directory))
    if len(stem) <= _LONGEST_STEM and _SPELT_EXACTLY.fullmatch(directory):
        return stem
    if len(stem) > _LONGEST_STEM:
        stem = stem[-_LONGEST_STEM - 1 :].split("_", 1)[-1]
    return f"{stem if stem[:1].isalpha() else f'dir_{stem}'.rstrip('_')}__{_code(directory)}"


def _code(directory: str) -> str:
    return blake2b(directory.encode(errors="replace"), digest_size=3).hexdigest()


@remembered
def _set_name(estate: Estate) -> str:
    taken, stem = {name for _, name in names_in_the_way(estate)}, PATHS_SET.lower()
    for asset in estate.assets:
        if asset.name.lower().startswith(stem) and not (
            asset.kind is Kind.PARAMETER_SET and asset.description == FOR_PATHS
        ):
            taken.add(asset.name.lower())
    return _free(PATHS_SET, taken)


def _free(name: str, taken: Container[str]) -> str:
    names = itertools.chain([name], (f"{name}{number}" for number in itertools.count(2)))
    return next(candidate for candidate in names if candidate.lower() not in taken)
