"""What a parameter, a property or a sequence's expression can come to at run time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from dsmigrate.analysis.calls import Target, Via, uses
from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.expressions import dialect_of
from dsmigrate.analysis.memo import remembered
from dsmigrate.analysis.parameter_uses import parameter_name
from dsmigrate.analysis.summary import Summary, summarised
from dsmigrate.language.expression import Conditional, Name, Node, Number, Operation, ParseError, String, parse
from dsmigrate.model import AS_PREDEFINED, REFERENCE, Element, Engine, Job, Kind, Value
from dsmigrate.model.secrets import mask
from dsmigrate.model.views.activities import StartLoop, UserVariables

MAX_ALTERNATIVES = 32
MAX_LENGTH = 1 << 21
MAX_HOPS = 40
AT_RUN_TIME = "#RunTimeValue#"
"""Stands for what a function, a command or a job returns."""
DEFERRED = ("$PROJDEF", "PROJDEF", "$ENV", "$UNSET")
_NO_VALUE = frozenset({"", AS_PREDEFINED, *DEFERRED})


class Candidate(NamedTuple):
    """One value that a parameter can have. What could not be resolved within it still reads `#name#`."""

    text: str
    origin: str
    """`default`, `value set NAME`, `DSParams`, `passed by NAME` or `variable`."""
    at: Element
    asset: Summary | None
    """Where `at` stands; None for a DSParams file."""


class Resolved(NamedTuple):
    texts: tuple[str, ...]
    """The alternatives, the one from defaults first."""
    unresolved: tuple[str, ...]
    """The names that some alternative still holds as `#name#`, for they have no value, or only a blank one."""

    @property
    def certain(self) -> str | None:
        """The text, if it can be only one thing."""
        return self.texts[0] if len(self.texts) == 1 and not self.unresolved else None


@summarised(Job, Engine.SEQUENCE)
def user_variables(job: Job) -> Iterator[tuple[str, Value]]:
    """Under the name that expressions use. A list loop's counter counts as one."""
    for stage in job.stages:
        if isinstance(stage, UserVariables):
            prefix = "vars" if job.kind is Kind.PIPELINE else stage.name
            yield from ((f"{prefix}.{variable.name}", variable.expression) for variable in stage.variables)
        elif isinstance(stage, StartLoop) and (values := stage.properties.first("DelimitedLoopValues")):
            yield f"{stage.name}.$Counter", values
            yield f"{stage.name}.$Delimiter", stage.properties.value("Delimiter")


class Resolver:
    """Get it with `resolver_of(estate)`. Secrets resolve to their masked form."""

    def __init__(self, estate: Estate) -> None:
        self.estate = estate
        self._candidates: dict[tuple[str, str], tuple[Candidate, ...]] = {}
        self._known_texts: dict[tuple[str, str], tuple[str, ...]] = {}
        self._variables: dict[str, dict[str, list[Value]]] = {}
        self._arguments = _arguments_given(estate)
        self._hops = 0

    def candidates(self, asset: Summary, name: str) -> tuple[Candidate, ...]:
        """Every value of `name` or `Set.name`, blank ones too. There is none for a name that is not declared."""
        key = asset.id, name
        if (found := self._candidates.get(key)) is None:
            if self._hops >= MAX_HOPS:
                return ()
            self._candidates[key] = ()  # Sequences can call each other in a circle.
            self._hops += 1
            try:
                found = self._candidates[key] = tuple(self._find(asset, name))
            finally:
                self._hops -= 1
        return found

    def expand(self, asset: Summary, text: str) -> Resolved:
        """Substitute each `#name#` in a property."""
        if "#" not in text:
            return Resolved((text,), ())
        names = names_in(text)
        if len(names) == 1:
            return _filled(text, self._texts(asset, names[0]))
        return _filled(text, *map(self._texts, repeat(asset), names))

    def evaluate(self, sequence: Summary, expression: str) -> Resolved:
        """Follow a sequence's expression through literals, concatenation, conditions, parameters and variables."""
        try:
            root = parse(expression, dialect_of(sequence.kind)).root
        except ParseError:
            return _resolved([AT_RUN_TIME if expression.strip() else ""])
        return _resolved(self._evaluate(sequence, root))

    def _evaluate(self, sequence: Summary, node: Node) -> Sequence[str]:
        match node:
            case String() | Number():
                return [node.value]
            case Name():
                name = parameter_name(node.name, sequence.kind)
                return self._texts(sequence, name) if REFERENCE.fullmatch(f"#{name}#") else [AT_RUN_TIME]
            case Operation() if node.operator == ("+" if sequence.kind is Kind.PIPELINE else ":"):
                return joined([self._evaluate(sequence, operand) for operand in node.operands])
            case Conditional():
                branches = [*(value for _, value in node.branches), node.otherwise]
                return [text for branch in branches for text in self._evaluate(sequence, branch)]
            case _:
                return [AT_RUN_TIME]

    def _texts(self, asset: Summary, name: str) -> tuple[str, ...]:
        key = asset.id, name
        if texts := self._known_texts.get(key):
            return texts
        if key not in self._arguments and (default := _sole_default(asset, name)):
            return (default,)
        texts = tuple({found.text: None for found in self.candidates(asset, name) if found.text.strip()})
        self._known_texts[key] = texts  # While there is none, the search may still be under way.
        return texts or (f"#{name}#",)

    def _find(self, asset: Summary, name: str) -> list[Candidate]:
        group, dot, member = name.partition(".")
        found: list[Candidate] = []
        if dot and (declared := asset.parameter(group)) and declared.is_set:
            for parameter_set in self.estate.find(asset, Target.PARAMETER_SET, group):
                found += self.candidates(parameter_set, member)
        elif parameter := asset.parameter(name):
            found += self._stated(Candidate(parameter.default, "default", parameter, asset))
            for value_set in asset.value_sets:
                for value in value_set.values:
                    if value.name == name:
                        found += self._stated(Candidate(value.text, f"value set {value_set.name}", value, asset))
        elif dot:
            found += self._variable(asset, name)
        elif name.startswith("$"):
            found += self._project_default(name)
        if passed := self._arguments.get((asset.id, name)):
            found += self._passed(passed)
        return found

    def _stated(self, written: Candidate) -> list[Candidate]:
        if written.text == AS_PREDEFINED:  # A set's own name stands for the value set that a run chooses.
            return [written._replace(text="")]
        if written.text.strip() not in DEFERRED:
            return [written]
        return list(self._project_default(written.at.name)) or [written._replace(text="")]

    def _project_default(self, name: str) -> Iterator[Candidate]:
        for variable in self.estate.environment.get(name, ()):
            yield Candidate(variable.default, "DSParams", variable, None)

    def _variable(self, sequence: Summary, name: str) -> Iterator[Candidate]:
        if sequence.id not in self._variables:
            self._variables[sequence.id] = {}
            for known, value in user_variables.of(sequence):
                self._variables[sequence.id].setdefault(known, []).append(value)
        variables = self._variables[sequence.id]
        for value in variables.get(name, ()):
            if name.endswith(".$Counter"):
                delimiter = variables[name.replace(".$Counter", ".$Delimiter")][0].text or ","
                texts = [item for text in self.expand(sequence, value.text).texts for item in text.split(delimiter)]
            else:
                texts = list(self.evaluate(sequence, value.text).texts)
            yield from (Candidate(text, "variable", value, sequence) for text in texts)

    def _passed(self, arguments: Iterable[tuple[Summary, Value]]) -> Iterator[Candidate]:
        for caller, argument in arguments:
            resolve = self.evaluate if caller.engine is Engine.SEQUENCE else self.expand
            for text in resolve(caller, argument.text).texts:
                yield Candidate(text, f"passed by {caller.name}", argument, caller)


@remembered
def resolver_of(estate: Estate) -> Resolver:
    return Resolver(estate)


def _sole_default(asset: Summary, name: str) -> str | None:
    """Most parameters have a plain default and nothing else, and need no search."""
    parameter = None if asset.value_sets or "." in name else asset.parameter(name)
    return parameter.default if parameter and parameter.default.strip() not in _NO_VALUE else None


def _arguments_given(estate: Estate) -> dict[tuple[str, str], list[tuple[Summary, Value]]]:
    """By the id of what is called and the name of its parameter."""
    given = defaultdict(list)
    for caller in estate.having(uses):
        for use in uses.of(caller):
            for called in estate.find(caller, use.target, use.name) if use.arguments and use.via is Via.STAGE else ():
                for argument in use.arguments:
                    given[called.id, argument.name].append((caller, argument))
    return dict(given)


@lru_cache(maxsize=1024)
def names_in(text: str) -> tuple[str, ...]:
    """As `Value.references`, for a text that is asked about several times."""
    return tuple(REFERENCE.findall(text))


@lru_cache(maxsize=1024)
def _filled(text: str, *values: Sequence[str]) -> Resolved:
    """Jobs share connections and directories, and several checks ask about each."""
    alternatives: list[Sequence[str]] = [[part] for part in REFERENCE.split(text)]
    alternatives[1::2] = values
    return _resolved(joined(alternatives))


def joined(alternatives: Sequence[Sequence[str]]) -> list[str]:
    """Values pair up by position, as value sets do, so that each appears at least once and their number stays small."""
    return [
        "".join([texts[index] if index < len(texts) else texts[0] for texts in alternatives])
        for index in range(max(map(len, alternatives)))
    ]


def _resolved(texts: Iterable[str]) -> Resolved:
    distinct = [mask(text) if len(text) <= MAX_LENGTH else AT_RUN_TIME for text in dict.fromkeys(texts)]
    if len(distinct) > MAX_ALTERNATIVES:
        distinct[MAX_ALTERNATIVES:] = [AT_RUN_TIME]
    names = {name: None for text in distinct if "#" in text for name in REFERENCE.findall(text)}
    return Resolved(tuple(distinct), tuple(names))
