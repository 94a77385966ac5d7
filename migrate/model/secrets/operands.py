"""What gives an expression its value. It works on tokens, as code that does not parse holds passwords too."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dsmigrate.model.secrets.search import Span, find_secrets, folded, may_hold_secret

# A backslash escapes in a pipeline's expression and not in BASIC, so what follows the string decides.
STRING = r""""(?:[^"\\\n]|\\.)*+"(?=[ \t]*+(?:\r?\n|$|[:+,)\]?]|(?i:else|then)\b))|"[^"\n]*+"?|'[^'\n]*+'?"""
_TOKEN = rf"(?P<string>{STRING})|(?P<name>\#?[$@]?[^\W\d][\w.$]*+\#?)(?P<call>[ \t]*+\()?|\d[\w.]*+|[<>!=]++|\n|\S"
_REFERENCE = r"\#(\$?[^\W\d][\w$]*+(?:(?: [\w$]++)*+\.\$?[\w$]++)?)\#|\$\{?([^\W\d]\w*+)\}?"
_COMPARISONS = frozenset({"=", "==", "<>", "!=", "#", "eq", "ne"})
_KEYWORDS = frozenset({"if", "then", "else", "and", "or", "not", "end", "call"})
_LOOKS_UP = r"(?i)get|read|fetch|look|find|retriev|eval"
_TAKES_A_LOGON = (
    r"""(?i)(?:(?:sqlplus|sqlldr|expdp|impdp)(?:\.exe)?(?:[ \t]++-\w++)*+[ \t]++|userid=)["']?(\w++)(?![/=])"""
)
_GOES_ON = r"\n[ \t]*+([\w.]++)[ \t]*+(?::=|=[ \t]*+\1[ \t]*+:)|:[ \t\r]*+\n|\n[ \t]*+:"
_SAMPLE = "Zq{}x9Z"
"""Stands in for a reference, to see whether `find_secrets` would take it for a password."""
_LONGEST_CALL = 2000
MIN_DIGITS = 4


class Operands(NamedTuple):
    literals: list[Span]
    """Without their quotes."""
    names: list[str]
    functions: list[str]


def content_of(string: re.Match[str]) -> Span:
    """A string's span without its quotes, of which the second may be missing."""
    is_closed = len(string[0]) > 1 and string[0][-1] == string[0][0]
    return string.start() + 1, string.end() - is_closed


def operands(text: str, start: int, end: int) -> Operands:
    """What can end up in the value: not conditions, subscripts, or the key by which a function looks it up."""
    found = Operands([], [], [])
    tokens = list(re.compile(_TOKEN).finditer(text, start, end))
    words = ["", *[token[0].lower() for token in tokens], ""]
    depths = [(True, True)]  # Whether names count here, and whether literals do.
    for before, word, after, token in zip(words, words[1:], words[2:], tokens, strict=False):
        names, literals = depths[-1]
        if word in ("[", "if") or (token["call"] and token["name"].lower() == "if"):
            depths += [(False, False)] * (1 + bool(token["call"]))
        elif word in ("]", ")", "then"):
            del depths[max(1, len(depths) - 1) :]
        elif word == "(":
            depths.append(depths[-1])
        elif token["call"]:
            depths.append((False, False) if re.search(_LOOKS_UP, word) else depths[-1])
            found.functions.extend([token["name"]] if names else [])
        elif word == "," and depths[1:]:
            depths[-1] = names, False
        elif not names or before in _COMPARISONS or after in _COMPARISONS:
            continue
        elif token["name"] and word not in _KEYWORDS:
            found.names.append(token["name"].strip("#"))
        elif literals and token["string"]:
            found.literals.append(content_of(token))
        elif literals and word.isdecimal() and len(word) >= MIN_DIGITS:
            found.literals.append(token.span())
    return found


def calls(text: str, function: str) -> Iterator[list[Span]]:
    """The spans of the arguments in each call of a function."""
    function, lowered = folded(function), folded(text)
    if function not in lowered:
        return
    name = re.escape(function)
    for call in re.finditer(rf"{name}(?<![\w$]{name})[ \t]*+\(", lowered):
        depth, starts = 1, [call.end()]
        for token in re.compile(_TOKEN).finditer(text, call.end(), call.end() + _LONGEST_CALL):
            depth += bool(token["call"] or token[0] in "([") - (token[0] in ")]")
            if depth == 0 or (depth == 1 and token[0] == ","):
                starts.append(token.end())
            if depth == 0:
                break
        yield [(start, after - 1) for start, after in pairwise(starts)]


def references(template: str) -> list[str]:
    """The names of a property's `#name#` and, with their `$`, of the shell variables in it."""
    return [name or f"${variable}" for name, variable in re.findall(_REFERENCE, template)]


def plain_parts(template: str) -> list[Span]:
    """What stands between a property's `#name#`s."""
    ends = [at for found in re.finditer(_REFERENCE, template) if found[1] for at in found.span()]
    return list(zip([0, *ends[1::2]], [*ends[::2], len(template)], strict=True))


@lru_cache(maxsize=4096)
def passwords_in_template(template: str) -> tuple[str, ...]:
    """The references that stand where a password stands in a command, an address or SQL."""
    if not may_hold_secret(template) or not (names := references(template)):
        return ()
    numbers = iter(range(len(names)))
    sampled = re.sub(_REFERENCE, lambda _: _SAMPLE.format(next(numbers)), template)
    hidden = [sampled[start:end] for start, end in find_secrets(sampled)] + re.findall(_TAKES_A_LOGON, sampled)
    found = map(int, re.findall(_SAMPLE.format(r"(\d{1,9})"), " ".join(hidden)))
    return tuple([names[number] for number in found if number < len(names)])


@lru_cache(maxsize=4096)
def passwords_in_code(code: str) -> tuple[str, ...]:
    """The names that an expression or a program joins into such a text."""
    if not ('"' in code or "'" in code) or not may_hold_secret(code):
        return ()
    appended = re.sub(_GOES_ON, ":", code) if "\n" in code else code
    lines = (line for line in appended.split("\n") if ('"' in line or "'" in line) and may_hold_secret(line))
    return passwords_in_template(re.sub(rf"{_TOKEN}|\s", _as_template, "\n".join(lines)))


def _as_template(token: re.Match[str]) -> str:
    if token["string"]:
        return token["string"][1:].removesuffix(token["string"][0])
    if token["name"] and token["name"].lower() not in _KEYWORDS:
        return "" if token["call"] else f"#{token['name'].strip('#@')}#"
    return "" if token[0] in ":+() \t\r" else "\n"
