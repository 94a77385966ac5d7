"""What each offered fix would change, told from its edits and the summaries, with nothing applied or read again."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.conclusion import Conclusion
from dsmigrate.model import (
    AddParameter,
    Address,
    Edit,
    Finding,
    Parameter,
    ParameterType,
    ProvideParameterSet,
    Remove,
    ReplaceText,
    SetText,
    Value,
)
from dsmigrate.model.changes import Difference
from dsmigrate.model.secrets import MASK, conceal, hidden_parts, is_secret_name, mask, reveal

MAX_REPEATED = 100
UNSEEN = "(the export's value, if any)"
"""Stands for a value that no summary keeps."""
_NAME = re.compile(r"\$?[^\W\d][\w$]*\.[\w.$]+")
"""A member of a set or a variable of an activity. A bare word may be a container's literal argument."""


def previews(conclusion: Conclusion, *, is_fixing: bool = False) -> dict[str, tuple[Difference, ...]]:
    """By the fingerprint of the finding. A run that fixes needs none for what it applies."""
    known: dict[str, _Values] = {}

    def values_of(asset: str) -> _Values:
        if asset not in known:
            summary, outcome = conclusion.occurrences[asset][0].checked
            known[asset] = _Values(summary, outcome.for_fixers.values())
        return known[asset]

    found = {}
    by_edits: dict[int, tuple[Difference, ...]] = {}  # Many findings can share one long list of edits.
    for finding, fix in conclusion.proposals:
        if is_fixing and finding.fix_applies:
            continue
        if id(fix.edits) not in by_edits:
            told = f"{finding.message} {fix.description}"
            changes = [change for edit in fix.edits for change in _differences(edit, values_of(edit.asset), told)]
            by_edits[id(fix.edits)] = tuple(changes)
        found[finding.fingerprint] = by_edits[id(fix.edits)]
    return dict(zip(found, listed_once(found.values()), strict=True))


def listed_once(lists: Iterable[tuple[Difference, ...]]) -> Iterator[tuple[Difference, ...]]:
    """A long list that several fixes share stays with the first, or the output would grow with its square."""
    seen = set()
    for differences in lists:
        yield () if id(differences) in seen else differences
        if len(differences) > MAX_REPEATED:
            seen.add(id(differences))


class _Values:
    """The values of one asset that outlived its reading."""

    def __init__(self, summary: Summary, findings: Iterable[Finding[Any]]) -> None:
        self.summary = summary
        self._by_address: dict[Address, Value] = {}
        self._unsearched: list[object] = [*summary.parts.values(), *[(f.subject, f.at) for f in findings]]

    def at(self, address: Address) -> Value | None:
        """The search stops at the first match, and the next goes on from there."""
        if address[:1] == ("parameters",):
            parameter = self.summary.parameter(address[1])
            return parameter.default_value if parameter and address[2:] == ("default",) else None
        while address not in self._by_address and self._unsearched:
            item = self._unsearched.pop()
            if isinstance(item, Value):
                self._by_address.setdefault(item.address, item)
            elif isinstance(item, tuple):
                self._unsearched += item
        return self._by_address.get(address)


def _differences(edit: Edit, values: _Values, told: str) -> Iterator[Difference]:
    """`told` is what the finding and the fix already say in public."""
    match edit:
        case AddParameter(parameter=added):
            if not values.summary.parameter(added.name):
                yield Difference(edit.asset, f"parameter {added.name}", None, _declared(added, told))
        case ProvideParameterSet():
            for member in edit.members:
                yield Difference(edit.asset, f"parameter set {edit.name}: {member.name}", None, _declared(member, told))
        case Remove(address=()):
            yield Difference(edit.asset, "copies in a file", "several", "one")
        case Remove(address=("parameters", name)):
            parameter = values.summary.parameter(name)
            yield Difference(edit.asset, f"parameter {name}", _declared(parameter, told) if parameter else UNSEEN, None)
        case SetText(address=("parameters", name, "type")):
            parameter = values.summary.parameter(name)
            yield Difference(edit.asset, f"parameter {name}: type", parameter.type if parameter else None, edit.text)
        case _:
            value = values.at(edit.address)
            texts = [_shown(text, edit.address, told) if text else None for text in _rewritten(edit, value)]
            yield Difference(edit.asset, _label(edit.address, value), *texts)


def _rewritten(edit: SetText | ReplaceText | Remove, value: Value | None) -> tuple[str, str]:
    if isinstance(edit, ReplaceText):
        before = mask(edit.old) if value is None else value.text
        return before, _masked_like(before, reveal(before).replace(edit.old, edit.new))
    is_new = isinstance(edit, SetText) and "arguments" in edit.address  # Summaries keep every argument of a call.
    before = value.text if value is not None else "" if is_new else UNSEEN
    return before, _masked_like(before, edit.text) if isinstance(edit, SetText) else ""


def _masked_like(before: str, after: str) -> str:
    """What was hidden in the old text stays hidden in the new, even if what gave it away is gone."""
    for hidden in sorted(hidden_parts(before), key=len, reverse=True):
        after = reveal(after).replace(hidden, MASK)
    return mask(after)


def _shown(text: str, address: Address, told: str) -> str:
    if text == UNSEEN:
        return text
    if "arguments" in address:
        is_name = _NAME.fullmatch(text) and not is_secret_name(address[-1])
        return str(text if is_name or _is_public(text, told) else conceal(text))
    is_doubtful = address[0] in ("parameters", "value_sets") and not _is_public(text, told)
    return str(conceal(text) if is_doubtful or is_secret_name(address[-1]) else text)


def _is_public(text: str, told: str) -> bool:
    """A plain default or argument can feed a password with nothing to mark it, so a preview never shows it first."""
    return text.lower() in ("0", "1", "true", "false") or text.strip("'\"") in told


def _declared(parameter: Parameter, told: str) -> str:
    kind = parameter.type.replace("_", " ")
    is_secret = parameter.type is ParameterType.ENCRYPTED or is_secret_name(parameter.name)
    is_shown = parameter.default and not is_secret and _is_public(parameter.default, told)
    if is_shown:
        return f"{kind} = {parameter.default}"
    return f"{kind} (its value is not shown)" if parameter.default and not parameter.is_set else kind


def _label(address: Address, value: Value | None) -> str:
    group, name = address[0], address[-1]
    if group in ("parameters", "value_sets"):
        return f"{'parameter' if group == 'parameters' else 'value set'} {address[1]}: {name}"
    if address[2:3] in (("variables",), ("columns",), ("arguments",)):
        name = f"{address[2].removesuffix('s')} {address[3]}"
    owner = value.owner if value is not None else None
    places = [f"{word} {at}" for word, at in (("stage", owner.stage), ("link", owner.link)) if at] if owner else []
    return f"{', '.join(places)}: {name}" if places else name
