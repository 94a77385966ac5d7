"""Where the secrets are in a piece of text, whose language is not known."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import groupby

from dsmigrate.model.secrets.forms import FORMS, JOINT, QUOTED, VALUE, VARIABLE
from dsmigrate.model.secrets.names import KINDS_OF_KEY, NAME_HINTS, VAGUE_NAMES, is_secret_name

ENCRYPTION_PREFIXES = ("{iisenc}", "{dsnextenc}", "{dsmenc}")

Span = tuple[int, int]

_FORMS_BY_HINT = {hint: [form for form in FORMS if hint in form.hints] for each in FORMS for hint in each.hints}
_NAME = re.compile(rf"(?:{'|'.join(NAME_HINTS)})(?:\w|-(?=[a-z]))*+")
_LOOK_BACK = 200  # Bounds the work for each name, which keeps the search linear.
_REFERENCE = r"""(?x) \s*+ (?:
    \#\$?\w++(?:\.\$?\w++)?\# | \\?\$(?:[a-z_]\w*+|\d) | \$\{[^{}]*+\} | \$\(.*\) | `.*` | %\w++% | %[sd\d]
  | \{\{.*\}\} | \{\d?\} | \? | :\w++ | &&?\w++\.? | \*++ | <[a-z_ ]++> | @null | /Connection/\w++
)*+ \.? \s*+"""
_OPERAND = r"[a-z_$#@][\w.$#]*+(?:\((?:[^()\n]|\([^()\n]{0,200}+\)){0,200}+\))?"
_CONCATENATION = rf"""(?x) ["'] (?: (?<!\w.) [ \t]*+ : \s*+ ["'] (?![ \t]*+[,}}])
  | (?P<operands> (?:[ \t]*+ : \s*+ {_OPERAND})++ )
    (?: [ \t]*+ : \s*+ ["'] | (?=[ \t]*+(?:\r?$|[),;]|then\b|else\b)) ) )"""
_CODE = r"""(?x) ^[ \t]*+(?:select|update|merge|insert|delete|where)\s | \bif\b[^\n]{1,200}\bthen\b
  | \b(?:ans|errorcode)\s*+= | \bcall\s++ds | \bupdate\s++\S++\s++set\b"""
_STATEMENT_START = r"(?:^|[,(]|\b(?:if|then|else|and|or|not|where|on|when|set|while|until|having))\s*+(?:\w++\.)*+$"
_COMMENT = r"^\s*+(?:[*!]|#\s|rem\b|//)|--\s|/\*|;\s*+\*"
_NEXT_LITERAL = rf"[ \t]*+(?::|\|\||\+)[ \t]*+(?P<secret>{QUOTED})"
_LABELLED = r"""(?:password|passwd|pwd)[ \t]*+[:=]\s*+([^\s"']++)"""
_NOT_A_PASSWORD = r"""(?x) (?:
    null|none|true|false|yes|no|n/a|not|an?|the|in|on|to|of|for|from|as|at|by|if|is|and|or|now|also|only|still|same|set
  | sent|kept|held|read|taken|given|known|shown|hidden|blank|empty|missing|wrong|(?:in)?(?:valid|correct)|ok|see|ask
  | optional|mandatory|case|too|being|always|never|available|different|string|password|distinct|unknown|default
  | (?:requir|encrypt|decrypt|stor|pass|us|chang|expir|need|suppli|provid|defin|specifi|enter|mask|hash|retriev|fetch
      |obtain|configur|maintain|updat|generat|sav|manag|lock|remov|check|validat|parameteri[sz]|hard-?cod)ed
) [.:!?]?"""

# What can follow a secret's name and lead to its value.
_AFTER_NAME = rf"""(?x)
    \\?["']? (?:\s[^<>]{{0,200}}+)? (?<!/) > \s*+
    (?: <!\[CDATA\[ (?P<data>.{{0,4000}}?) \]\]> | (?P<element>[^<>]++) (?=</) )
  | \\?["'] [\s,]*+ (?:["']?\w++["']?\s*+[=:]\s*+{QUOTED}[\s,]*+){{0,3}}?
    ["']?(?:value|default)["']? \s*+[=:]\s*+ (?P<paired>{QUOTED})
  | (?P<closed>\\?["']|\])? (?:
        (?P<equals> [ \t]*+ (?:==?|:=|=>|<>|!=) (?![=>]) [ \t]*+ (?:\s++(?=["']) | n(?='))?
                  | [ \t]++ (?:\#|eq|ne|like) [ \t]++ (?=["']) )
      | (?P<colon> [ \t]*+ :-? [ \t]*+ | [ \t]++ - [ \t]++ )
      | (?P<comma> [ \t]*+ , [ \t]*+ (?=["']) )
      | (?P<verb> (?:[ \t]++(?:for|of)(?:[ \t]++\S++){{1,4}}?)? [ \t]++
                  (?:is(?:[ \t]now)?|was|(?:changed[ \t]|set[ \t]|reset[ \t])?to|lit(?:erally)?) :? [ \t]++
                | [ \t]++(?:for|of)(?:[ \t]++[^\s:]++){{1,4}}?:[ \t]++ )
      | (?P<space> (?:[ \t]|\\\r?\n)++ | \((?=') )
    ) {VALUE}"""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def folded(text: str) -> str:
    """Lower case, position for position. A pattern finds in it what it would with `IGNORECASE`, many times faster."""
    return text.replace("\u0130", "i").lower().replace("\u0131", "i").replace("\u017f", "s")


@cache
def _any_hint() -> re.Pattern[str]:
    # Grouped by first letter, as `re` tries alternatives one by one.
    groups = groupby(sorted({*NAME_HINTS, *_FORMS_BY_HINT} - {"key"}), key=lambda hint: hint[0])
    words = [f"{first}(?:{'|'.join(re.escape(hint[1:]) for hint in group)})" for first, group in groups]
    # Most keys are those of tables.
    kinds = (rf"(?<={kind}{gap}key)" for kind in KINDS_OF_KEY for gap in ("", "[^a-z]"))
    return re.compile("|".join([*words, f"key(?:{'|'.join(kinds)})"]))


@lru_cache(maxsize=1024)
def may_hold_secret(text: str) -> bool:
    """A quick test that most text fails. Descriptions and expressions come back along a job's links."""
    return len(text) > 4 and not text.isidentifier() and _any_hint().search(text.lower()) is not None


@lru_cache(maxsize=32)
def find_secrets(text: str, *, is_prose: bool = False) -> Sequence[Span]:
    """The spans to hide, without their quotes: in order, and apart from each other."""
    search = _Search(text, is_prose)
    return merged([part for value in search.values() for part in search.literal_parts(*value)])


def merged(overlapping: Iterable[Span]) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted(overlapping):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _overwrite_joint(joint: re.Match[str]) -> str:
    return (VARIABLE if joint["operands"] else JOINT) * len(joint[0])


def looks_like_password(word: str) -> bool:
    """Whether a bare word is unlike both English and the name of a variable."""
    return len(word) > 3 and bool(_compiled(r"^[^_.(\[]*?(?:\d\d|\d[a-z])|[!@%^&*~]\w|\w[!@%^~]").search(word[:80]))


def _is_reference(value: str) -> bool:
    """`$PW` and `$db_password` are variables, but `$ummer` and `&ecret24` are not likely to be."""
    if not _compiled(_REFERENCE).fullmatch(value):
        return False
    if not (word := _compiled(r"\\?([$&:])([a-z]\w{3,})").fullmatch(value)):
        return True
    is_like_variable = word[1] != "$" or word[2].isupper() or is_secret_name(word[2])
    return is_like_variable and not word[2][-2:].isdigit()


class _Search:
    def __init__(self, text: str, is_prose: bool) -> None:
        self.is_prose = is_prose
        self.lowered = text.lower()
        may_join = ":" in text and ('"' in text or "'" in text)
        self.text = _compiled(_CONCATENATION).sub(_overwrite_joint, text) if may_join else text

    @cached_property
    def is_code(self) -> bool:
        return bool(_compiled(_CODE).search(self.text))

    def values(self) -> Iterator[Span]:
        for form in {
            form for hint in filter(self.lowered.__contains__, _FORMS_BY_HINT) for form in _FORMS_BY_HINT[hint]
        }:
            if form.sign and not _compiled(form.sign).search(self.text):
                continue
            scopes = [m.span() for m in _compiled(form.within).finditer(self.text)] if form.within else [()]
            for scope in scopes:
                yield from (m.span("secret") for m in _compiled(form.pattern).finditer(self.text, *scope))
        if any(map(self.lowered.__contains__, NAME_HINTS)):
            yield from self._named_values()
            for labelled in _compiled(_LABELLED).finditer(self.text) if self.is_prose else ():
                if looks_like_password(labelled[1]):
                    yield labelled.span(1)

    def literal_parts(self, start: int, end: int) -> Iterator[Span]:
        """What is left of a value without its quotes, references and the joints of a concatenation."""
        for quote in ('\\"', "&quot;", '"', "'"):
            if (
                end - start >= 2 * len(quote)
                and self.text.startswith(quote, start)
                and self.text.endswith(quote, 0, end)
            ):
                start, end = start + len(quote), end - len(quote)
                break
        for part in _compiled(f"[^{JOINT}{VARIABLE}]+").finditer(self.text, start, end):
            if not _is_reference(part[0]):
                yield part.span()

    def _named_values(self) -> Iterator[Span]:
        lowered, position = folded(self.text), 0
        while hint := _NAME.search(lowered, position):
            position = hint.end()
            line = self.text[max(0, hint.start() - _LOOK_BACK) : hint.start()].rpartition("\n")[2]
            before = line.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
            name = line[len(before) :] + self.text[hint.start() : position][:_LOOK_BACK]
            if before.lower().endswith(("api ", "access ", "secret ", "mot de ")):
                name = f"{'mot de' if before.endswith('de ') else 'api'} {name}"
            if not is_secret_name(name) or not (found := _compiled(_AFTER_NAME).match(self.text, position)):
                continue
            if group := next((group for group in ("data", "element", "paired") if found[group]), None):
                if before.endswith(("</", "/")):
                    continue
            elif found["secret"] and self._is_secret(before, name, found):
                group = "secret"
            else:
                continue
            yield found.span(group)
            position = found.end()
            while found["equals"] and (more := _compiled(_NEXT_LITERAL).match(self.text, position)):
                yield more.span("secret")
                position = more.end()

    def _is_secret(self, before: str, name: str, found: re.Match[str]) -> bool:
        """Whether what follows a secret's name is its value, and not code, a column or the rest of a sentence."""
        value = found["secret"]
        if len(value) > _LOOK_BACK and value[0] not in "\"'\\":
            return True  # No name or word is this long.
        if name.startswith("-") and (found["space"] or found["equals"]):
            return not _compiled(r"-(?:-.*|\w|[a-z-]*+(?:=.*)?)").fullmatch(value)
        if before.endswith(("$", "${", "#")) and not (found["equals"] or found["comma"] or found["colon"] == ":-"):
            return False
        if name.lower() in VAGUE_NAMES and not self._suits_vague_name(found):
            return False
        if value[0] in "\"'\\":
            return self._is_secret_literal(before, found)
        if found["equals"]:
            return self._is_secret_operand(before, found)
        if found["closed"] and not value.isdigit():
            return False
        if _compiled(_NOT_A_PASSWORD).fullmatch(value):
            return False
        if found["colon"]:
            is_operand = _compiled(r"(?:[=(]|[\w\"']:|\s:)\s*+[\w.]*+$").search(before) and _compiled(
                _OPERAND
            ).fullmatch(value)
            return looks_like_password(value) or not (is_operand or found["colon"].strip() == "-")
        if found["verb"]:
            return looks_like_password(value) or not found["verb"].rstrip().lower().endswith("to")
        is_netrc = _compiled(r"\b(?:login|user|username)\s++\S++\s++$").search(before) and not self.is_code
        return bool(is_netrc) or (looks_like_password(value) and not self._is_in_code(before))

    @staticmethod
    def _suits_vague_name(found: re.Match[str]) -> bool:
        """`Pass = "Y"` and `Token = "AND"` are about other things."""
        value = found["secret"].strip("\"'")
        if "key=" in value.lower():
            return False  # A list of settings, each of which is judged by its own name.
        if found["space"] or found["verb"]:
            return len(value) > 5 and looks_like_password(value)
        return len(value) > 3 and not (value.isalpha() and value.isupper())

    @staticmethod
    def _is_secret_literal(before: str, found: re.Match[str]) -> bool:
        quote, content = found["secret"][0], found["secret"][1:-1]
        if found["comma"]:
            return bool(found["closed"] and _compiled(r"(?:set|put)\w*+\s*+\(").search(before))
        if found["closed"]:
            return not (found["space"] or found["verb"])
        if before.count(quote) % 2 and _compiled(r"\s*+[,;:)|+]|\s").match(content):
            return False  # The quote ends the string that the name is in.
        return not (found["colon"] and content.startswith(("@", " ", ";", "/", ",", "'", '"')))

    def _is_secret_operand(self, before: str, found: re.Match[str]) -> bool:
        value = found["secret"]
        if found["equals"] == "=" and "(" in value[1:] and not self._is_in_code(before) and "$(" not in value:
            return not _compiled(r"\w++\([ \t]*+(?:[\"'#]|$)").match(value)  # One of a list of settings.
        if _compiled(r"null|true|false|\d|-1|orchestrate\..*|[\w.]++[(\[].*|\(.*|arg\d").fullmatch(value):
            return False
        if not _compiled(r"@?[a-z_][\w$#]*+(?:\.[a-z_$][\w$#]*+)*+(?:[:<].*)?").fullmatch(value):
            return True
        if self._is_in_code(before):
            return False
        if self.is_prose and not (is_secret_name(value) and not looks_like_password(value)):
            return not _compiled(_NOT_A_PASSWORD).fullmatch(value)
        if found["equals"][0] not in " \t":
            return "-D" in before or not (before.endswith(".") and "." in value)
        is_prose = _compiled(_COMMENT).search(before) or not _compiled(_STATEMENT_START).search(before)
        return looks_like_password(value) or (bool(is_prose) and "." not in value)

    def _is_in_code(self, before: str) -> bool:
        """Whether a name starts a statement or condition, outside strings and comments."""
        if before.count('"') % 2 or before.count("'") % 2 or _compiled(_COMMENT).search(before):
            return False
        return self.is_code and bool(_compiled(_STATEMENT_START).search(before))
