"""The rules and fixers of a run, with the settings applied."""

from collections.abc import Callable, Iterable
from functools import partial
from types import UnionType
from typing import Any, get_args

from attrs import NOTHING, fields, frozen, has

from dsmigrate.analysis.hints import parameter_names
from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.discovery import FOLDER_PREFIX, discover, fixer_in, rule_in
from dsmigrate.engine.settings import Run
from dsmigrate.engine.validation import structure, unknown
from dsmigrate.fixers import Fixer
from dsmigrate.model import (
    Asset,
    Declined,
    DsmigrateError,
    Finding,
    Fix,
    Link,
    RuleSet,
    Safety,
    Severity,
    Stage,
    Unchecked,
)
from dsmigrate.model.catalogue import OptionInfo, RuleInfo
from dsmigrate.rules import Rule

DEFAULT_SETS = (RuleSet.MIGRATION, RuleSet.QUALITY)


@frozen(eq=False)
class Configured:
    name: str
    rule: Rule[Any]
    check: Callable[..., Iterable[Finding[Any] | Unchecked]]
    severity: Severity | None
    """From the settings. It overrides whatever the rule says."""
    is_selected: bool
    fixer: Fixer[Any] | None
    fix: Callable[..., Fix | Declined] | None
    grades_applied: frozenset[Safety]
    """The grades of fix that `fix` applies for this rule."""


class Catalogue:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.rules: dict[str, Rule[Any]] = {}
        self.fixers: dict[str, Fixer[Any]] = {}
        for module in discover(run.plugins):
            if (rule := rule_in(module)) and (fault := self._add(rule)):
                raise DsmigrateError(f"{module.__file__}: {fault}")
            if fixer := fixer_in(module):
                self.fixers[fixer.rule.name] = fixer
        self.rules = dict(sorted(self.rules.items()))
        self.active = self._configure()

    def _add(self, rule: Rule[Any]) -> str | None:
        """Or say what is wrong with it."""
        if self.rules.setdefault(rule.name, rule) is not rule:
            return f"there is already a rule called {rule.name}"
        subjects = get_args(rule.subject_type) if isinstance(rule.subject_type, UnionType) else [rule.subject_type]
        if not all(isinstance(each, type) and issubclass(each, Asset | Stage | Link | Summary) for each in subjects):
            return (
                "annotate the first parameter of `check` with a type of asset or stage, `Link` or `Summary`, "
                "written plainly and imported at run time"
            )
        if "options" in parameter_names(rule.function) and not has(rule.options_type):
            return "annotate `options` with an attrs class that is defined or imported at run time"
        return None

    def named(self, names: Iterable[str], place: str) -> set[str]:
        """The rules meant by names of rules, sets and families, or `all`."""
        groups: dict[str, set[str]] = {"all": set(self.rules)} | {rule_set: set() for rule_set in RuleSet}
        for name, rule in self.rules.items():
            for group in (name, rule.set, _family(rule)):
                groups.setdefault(group, set()).add(name)
        meant: set[str] = set()
        for name in (name.strip().lower().replace("_", "-") for name in names):
            if name and name not in groups:
                raise unknown(place, "rule, set or family", name, groups)
            meant |= groups.get(name, set())
        return meant

    def _configure(self) -> dict[str, Configured]:
        """What is selected, and every migration rule besides: selection does not change readiness."""
        settings = self.run.settings
        selected = self.named(settings.select or DEFAULT_SETS, "select") - self.named(settings.ignore, "ignore")
        repaired = selected if settings.select else selected & self.named([RuleSet.MIGRATION], "select")
        opted_in = self.named(settings.fix.unsafe, "fix.unsafe")
        self.named((waiver.rule for waiver in settings.waivers), "waivers")
        for name in settings.rules.keys() - self.rules.keys():
            raise unknown("rules", "rule", name, self.rules)
        configured = {}
        for name, rule in self.rules.items():
            table = dict(settings.rules.get(name, {}))
            severity = (
                structure(table.pop("severity"), Severity, f"rules.{name}.severity") if "severity" in table else None
            )
            is_active = name in selected or rule.set is RuleSet.MIGRATION
            options = _options(rule, table) if table or is_active else None
            if not is_active:
                continue
            grades = {Safety.SAFE, Safety.UNSAFE} if self.run.unsafe or name in opted_in else {Safety.SAFE}
            fixer = self.fixers.get(name)
            configured[name] = Configured(
                name,
                rule,
                _with_options(rule.function, options),
                severity,
                name in selected,
                fixer,
                _with_options(fixer.function, options) if fixer else None,
                frozenset(grades if name in repaired or name in opted_in & selected else ()),
            )
        return configured

    def describe(self, name: str) -> RuleInfo:
        if name not in self.rules:
            raise unknown("rules", "rule", name, self.rules)
        rule, fixer = self.rules[name], self.fixers.get(name)
        options = fields(rule.options_type) if rule.options_type else ()
        return RuleInfo(
            name,
            _family(rule),
            rule.set,
            (name in self.active and self.active[name].severity) or rule.severity,
            _doc(rule.function),
            tuple(OptionInfo(option.name, option.default, option.metadata.get("help", "")) for option in options),
            fixer.best if fixer else None,
            _doc(fixer.function) if fixer else "",
            rule.mettleci,
        )


@frozen
class _NoOptions:
    pass


def _options(rule: Rule[Any], table: dict[str, Any]) -> object:
    """Defaults alone need no cattrs, which is slow to import."""
    wanted = rule.options_type or _NoOptions
    if table or any(option.default is NOTHING for option in fields(wanted)):
        return structure(table, wanted, f"rules.{rule.name}", other_keys=["severity"])
    return wanted()


def _with_options(function: Callable[..., Any], options: object) -> Callable[..., Any]:
    return partial(function, options=options) if "options" in parameter_names(function) else function


def _family(rule: Rule[Any]) -> str:
    return rule.function.__module__.split(".")[-2].removeprefix(FOLDER_PREFIX).lower().replace("_", "-")


def _doc(function: Callable[..., Any]) -> str:
    return (function.__globals__.get("__doc__") or "").strip()
