"""Marks the secrets that only their place gives away."""

import re
from functools import lru_cache

from dsmigrate.model.secrets import MASK, Secret, conceal, hide, is_encrypted, is_secret_name, mask
from dsmigrate.model.secrets.operands import MIN_DIGITS, STRING, content_of

_SWITCHES = frozenset({"0", "1", "true", "false"})


@lru_cache(maxsize=4096)
def is_secret_key(key: str) -> bool:
    return is_secret_name(key.rpartition("/")[2].partition("[")[0].strip())


def guard_property(key: str, text: str) -> str:
    if is_secret_key(key) and text not in _SWITCHES:
        return conceal(text)
    return mask(text) if len(text) > 5 else text


def conceal_expression(text: str) -> str:
    """In quotes, what stands for it still parses."""
    return Secret(f'"{MASK}"', text, not is_encrypted(text))


def guard_expression(name: str, expression: str) -> str:
    """Mask an expression that gives `name` its value."""
    if not ('"' in expression or "'" in expression or "{" in expression or expression.isdecimal()):
        return expression
    if not is_secret_name(name):
        return mask(expression)
    if is_encrypted(expression) or (expression.isdecimal() and len(expression) >= MIN_DIGITS):
        return conceal_expression(expression)
    return hide(expression, map(content_of, re.finditer(STRING, expression)))
