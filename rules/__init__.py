"""One check per file, in a folder for each family. The file's name is the rule's, and its docstring the manual page.

A check's first parameter says what it looks at, and so when it runs:

    def check(job: Job)                          # or any other Asset type: once for each asset, in a worker
    def check(stage: Join, job: Job)             # any view of a stage, or a Link: once for each, in a worker
    def check(asset: Summary, estate: Estate)    # once for each distinct asset, after all are read

A last parameter called `options` receives the rule's settings, as the attrs class that it is annotated with.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from attrs import Attribute, field, frozen

from dsmigrate.analysis.hints import hint, parameter_names
from dsmigrate.analysis.summary import Part
from dsmigrate.model import Engine, Finding, Generation, Kind, RuleSet, Severity, Unchecked


@frozen(eq=False)
class Rule[Subject]:
    function: Callable[..., Iterable[Finding[Subject] | Unchecked]]
    set: RuleSet
    severity: Severity
    kinds: Collection[Kind] | None
    engines: Collection[Engine] | None
    generation: Generation | None
    mettleci: tuple[str, ...]
    needs: frozenset[str] = frozenset()
    """The names of parts."""

    @property
    def name(self) -> str:
        return self.function.__module__.rpartition(".")[2].replace("_", "-")

    @property
    def subject_type(self) -> Any:
        return hint(self.function, next(iter(parameter_names(self.function)), ""))

    @property
    def options_type(self) -> Any:
        return hint(self.function, "options")

    def applies_to(self, kind: Kind, engine: Engine | None, generation: Generation) -> bool:
        return (
            (self.kinds is None or kind in self.kinds)
            and (self.engines is None or engine in self.engines)
            and self.generation in (None, generation)
        )


def rule[Subject](
    rule_set: RuleSet,
    severity: Severity = Severity.ADVICE,
    *,
    kinds: Collection[Kind] | None = None,
    engines: Collection[Engine] | None = None,
    generation: Generation | None = None,
    mettleci: Iterable[str] = (),
    needs: Iterable[Part[Any]] = (),
) -> Callable[[Callable[..., Iterable[Finding[Subject] | Unchecked]]], Rule[Subject]]:
    """Make a function named `check` a rule. `mettleci` gives the titles of the MettleCI rules that it covers.

    A rule on summaries that `needs` parts is spared the assets that have none of them.
    """
    parts = frozenset(part.name for part in needs)
    return lambda function: Rule(function, rule_set, severity, kinds, engines, generation, tuple(mettleci), parts)


def option[Default](default: Default, *, help: str, ge: int | None = None, pattern: bool = False) -> Default:
    """A field of a rule's options. With `pattern`, each text in it must be a regular expression."""
    checks: list[Any] = [*([] if ge is None else [partial(_is_at_least, ge)]), *([_is_pattern] if pattern else [])]
    return field(default=default, validator=checks, metadata={"help": help})


def _is_at_least(least: int, _: object, attribute: Attribute[Any], value: Any) -> None:
    """`attrs.validators` would take a hundredth of a small run to import."""
    if not value >= least:
        raise ValueError(f"{attribute.name!r} must be >= {least}: {value}")


def _is_pattern(_: object, attribute: Attribute[Any], value: Any) -> None:
    for text in [value] if isinstance(value, str) else value.values() if isinstance(value, dict) else value:
        try:
            re.compile(text)
        except re.error as error:
            raise ValueError(f"{attribute.name}: {text!r} is not a regular expression ({error})") from None
