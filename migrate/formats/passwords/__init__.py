"""Hides the values that only their use shows to be passwords, in the model of any format.

`guard` follows the uses within one asset. What it learns of other assets' names goes back to the engine, which has
those assets read again with the names as a hint.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse
from sys import intern
from typing import NamedTuple

from dsmigrate.formats.legacy.secrecy import conceal_expression, is_secret_key
from dsmigrate.formats.passwords.asset_texts import Holder, Slot, computed, forget_derived, prose, stated_values, tables
from dsmigrate.formats.passwords.assignments import (
    RESULT,
    Assignment,
    Assignments,
    basic_code,
    callee,
    qualified,
    routine_name,
    set_in_code,
)
from dsmigrate.model import Engine, Job, ParameterType, Routine, Value
from dsmigrate.model.assets import subroutines
from dsmigrate.model.secrets import (
    Secret,
    conceal,
    hidden_parts,
    hide,
    hide_words,
    holds_clear_password,
    is_secret_name,
    reveal,
)
from dsmigrate.model.secrets.names import VAGUE_NAMES
from dsmigrate.model.secrets.operands import (
    operands,
    passwords_in_code,
    passwords_in_template,
    plain_parts,
    references,
)
from dsmigrate.model.secrets.search import find_secrets, looks_like_password
from dsmigrate.model.views.activities import CommandActivity

_BUILT_IN = frozenset({"SQLConnect/4"})
_CALL_BACKWARDS = re.compile(r"\([ \t]*+([\w.$]++)")
_SHORTEST_IN_PROSE, _SHORTEST_ELSEWHERE = 4, 8
"""A shorter password is too likely to be an ordinary word or name as well."""


class Trace(NamedTuple):
    """Names as `assignments` qualifies them."""

    passwords: tuple[str, ...]
    """Those that hold a password, though they are not named like one."""
    given: tuple[str, ...]
    """Those that the asset gives a value, and that another asset may know to be passwords. See `topic`."""


def topic(name: str) -> str:
    """A routine's name stands for all its arguments by position."""
    routine, _, position = name.rpartition("/")
    return routine if position.isdecimal() else name


def guard(holder: Holder, hint: frozenset[str]) -> Trace:
    """Most assets cost one look at their texts, as their passwords are named like passwords."""
    code = reveal(slot.text) if (slot := basic_code(holder)) else ""
    used, secrets = _look(holder, code)
    given = _given(holder, code)
    if not (hint or used or secrets or code):
        return Trace((), given)
    names = {name for name in hint if topic(name) in given or name.startswith(f"{holder.name}/")}
    members = {qualified("", name) for name in used if _is_set_member(holder, name)}.difference(given)
    if names or any(qualified("", name) not in members for name in used) or (code and _names_a_password(code)):
        assignments = Assignments(holder, {topic(name) for name in hint | _BUILT_IN if topic(name) != name})
        names = _follow(assignments, names.union(map(assignments.name, used)), secrets)
    if passwords := {part for text in secrets if holds_clear_password(text) for part in hidden_parts(text)}:
        _hide_copies(holder, passwords)
    if names or passwords:
        forget_derived(holder)
    return Trace(tuple([name for name in names | members if not _is_named(name)]), given)


def _is_set_member(holder: Holder, name: str) -> bool:
    group = name.partition(".")[0]
    return any(parameter.name == group and parameter.is_set for parameter in holder.parameters)


def _is_named(name: str) -> bool:
    """Whether the name alone says that it holds a password."""
    own = name.rpartition("/")[2]
    return is_secret_name(own) and own.rpartition(".")[2].lower() not in VAGUE_NAMES


@lru_cache(maxsize=64)
def _names_a_password(code: str) -> bool:
    return "sqlconnect" in code.lower() or any(map(_is_named, re.findall(r"[\w.$]+", " ".join({*code.split()}))))


def _look(holder: Holder, code: str) -> tuple[list[str], list[str]]:
    """The innocent names that stand where a password stands, and the texts that are masked already."""
    used, texts = [], []
    for table in tables(holder):
        for key, text in table.items():
            if "#" in text or "$" in text or "*" in text:
                texts.append((key, text))
    for parameter in holder.parameters:
        if parameter.type is ParameterType.ENCRYPTED:
            used.append(parameter.name)
        if "#" in (text := parameter.default) or "$" in text or "*" in text:
            texts.append((parameter.name, text))
    expressions: Sequence[Value] = ()
    if isinstance(holder, Job):
        expressions = holder.expressions
        if holder.engine is Engine.SEQUENCE:
            texts += _whole_commands(holder)
        else:
            texts += [(argument.name, argument.text) for stage in holder.stages for argument in stage.arguments]
    else:
        texts += [(name, slot.text) for name, slot in stated_values(holder) if isinstance(slot.text, Secret)]
    secrets: list[str] = []
    for key, text in texts:
        used += _used_in_property(key, text)
        if isinstance(text, Secret):
            secrets.append(text)
    for value in expressions:
        used += _used_in_expression(value.name, value.text)
        if isinstance(value.text, Secret):
            secrets.append(value.text)
    used += passwords_in_code(code)
    return [*filterfalse(_is_named, used)], secrets


@lru_cache(maxsize=4096)
def _used_in_property(key: str, text: str) -> Iterable[str]:
    if key in ("Source", "JobControlCode"):
        return ()
    if key.endswith("/expression"):
        return _used_in_expression(key.removesuffix("/expression"), text)
    if is_secret_key(key):  # A `$` here is more often part of the password than the start of a variable.
        return [name for name in references(reveal(text)) if f"#{name}#" in reveal(text)]
    return passwords_in_template(reveal(text))


@lru_cache(maxsize=4096)
def _used_in_expression(name: str, expression: str) -> Iterable[str]:
    text = reveal(expression)
    if not _is_named(name):
        return passwords_in_code(text)
    found = operands(text, 0, len(text))
    return found.names + [f"{routine_name(function)}/{RESULT}" for function in found.functions]


def _whole_commands(sequence: Job) -> Iterator[tuple[str, str]]:
    """An activity keeps a program apart from its arguments, which give a password away only together."""
    for stage in sequence.stages_of(CommandActivity):
        if arguments := stage.command_arguments:
            program = reveal(stage.command.text) + " "
            command, skip = program + reveal(arguments.text), len(program)
            spans = [(max(0, start - skip), end - skip) for start, end in find_secrets(command) if end > skip]
            stage.properties.texts[arguments.name] = hide(arguments.text, spans)
            yield from ((arguments.name, stage.command_arguments.text), ("", command))


def _given(holder: Holder, code: str) -> tuple[str, ...]:
    if isinstance(holder, Job):
        names = [p.name for p in holder.parameters if p.name.startswith("$") and isinstance(conceal(p.default), Secret)]
        names += [name for value in holder.expressions if "(" in value.text for name in _functions(value.text)]
        callers = holder.all_properties if holder.engine is Engine.SERVER else [holder.properties]
        names += [call.name for properties in callers for call in subroutines(properties)]
        for stage in holder.stages:
            if stage.arguments:
                scope = callee(stage)
                names += [
                    qualified(scope or "", a.name if scope else f"${a.name.lstrip('$')}") for a in stage.arguments
                ]
    else:
        names = [qualified(holder.name, name) for name, _ in stated_values(holder)]
    if code:
        names += [f"{holder.name}/{RESULT}", *_functions(code), *[name for name, _ in set_in_code(code)]]
    return tuple(map(intern, dict.fromkeys(names)))


def _functions(code: str) -> list[str]:
    """Read backwards, a call starts with its bracket, which is quick to find."""
    return [routine_name(name[::-1]) for name in {*_CALL_BACKWARDS.findall(code[::-1])}]


def _follow(assignments: Assignments, names: set[str], secrets: list[str]) -> set[str]:
    """Hide all that flows into these names, and return them with the names that it flows through."""
    holder = assignments.holder
    by_target = defaultdict(list)
    for assignment in assignments:
        by_target[assignment.target].append(assignment)
    result = {f"{holder.name}/{RESULT}"} & names
    found = _hide_sources(assignments, by_target, names - result | {*filter(_is_named, by_target), *_BUILT_IN})
    if isinstance(holder, Routine):
        arguments = enumerate(holder.arguments, 1)
        found |= {f"{holder.name}/{at}" for at, name in arguments if assignments.name(name) in found or _is_named(name)}
        # One caller that takes a password from a routine says nothing about what its other callers pass.
        _hide_sources(assignments, by_target, result, is_certain=False)
    for parameter in holder.parameters:
        if qualified(holder.name, parameter.name) in found:
            object.__setattr__(parameter, "choices", tuple(map(conceal, parameter.choices)))
    secrets += [each.slot.text for name in found for each in by_target.get(name, ())]
    return found - _BUILT_IN | result


def _hide_sources(
    assignments: Assignments, by_target: dict[str, list[Assignment]], names: set[str], *, is_certain: bool = True
) -> set[str]:
    found, due = set(names), [*names]
    while due:
        for _, slot, expression in by_target.get(due.pop(), ()):
            text = reveal(slot.text)
            if expression and assignments.is_unquoted_text(text):
                slot.put(conceal_expression(text))
                continue
            if expression:
                spans, sources, functions = operands(text, *expression)
                sources += [f"{routine_name(function)}/{RESULT}" for function in functions]
                slot.put(hide(slot.text, spans, in_clear=is_certain))
            else:
                spans, sources = plain_parts(text), [name for name in references(text) if f"#{name}#" in text]
                slot.put(hide(slot.text, spans))
            new = {*map(assignments.name, sources)} - found
            found |= new
            due += new
    return found


def _hide_copies(holder: Holder, passwords: set[str]) -> None:
    """People repeat a password in a note, or hand it to a script of their own, with nothing to say what it is."""
    passwords = {password for password in passwords if len(password) >= _SHORTEST_IN_PROSE}
    _hide_words(prose(holder), passwords)
    if distinct := {each for each in passwords if len(each) >= _SHORTEST_ELSEWHERE and looks_like_password(each)}:
        # A user or a database may be named as its password is, and rules must tell connections apart.
        slots = [Slot(table, key) for table in tables(holder) for key in table if not key.startswith("Connection/")]
        slots += [slot for _, slot in stated_values(holder)]
        _hide_words([*slots, *computed(holder)] if isinstance(holder, Job) else slots, distinct)


def _hide_words(slots: Iterable[Slot], words: set[str]) -> None:
    for slot in slots:
        if text := slot.text:
            slot.put(hide_words(text, words))
