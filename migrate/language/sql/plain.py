"""Turn a stage's SQL into plain SQL of the same length, so that offsets hold.

Comments and the contents of strings become spaces, so no later step can mistake them for code or quote them.
"""

import re
from functools import cache

# Letters stand in for the punctuation within `#Set.name#`, `[[node-number]]`, `emp#` and `t@link`.
_PUNCTUATION, _LETTERS = "#.$[]-@", "ǂǃǁʗʖʭʘ"
_AS_LETTERS = str.maketrans(_PUNCTUATION, _LETTERS)
_AS_WRITTEN = str.maketrans(_LETTERS, _PUNCTUATION)
HASH = _LETTERS[0]

_STANDARD_STRING = r"'(?:[^']++|'')*+'"
_ESCAPING_STRING = r"'(?:[^'\\]++|''|\\.)*+'"
_ESCAPING_DIALECTS = ("mysql", "hive", "bigquery", "databricks", "snowflake", "redshift")
_PIECE = r"""(?isx) (?=[-/'"`\#$\[@:?*qed]) (?:
    (?P<comment> --[^\r\n]*+ | /\*.*?(?:\*/|\Z) )
  | (?P<run> \bexec(?:ute)?\s++immediate\s++ ) (?P<dynamic>STRING) (?=\s*+(?:;|\Z|into\b|using\b))
  | (?P<do> \bdo\s*+\$\$ ) (?P<body>.*?) (?:\$\$|\Z)
  | (?P<string> STRING | \bq'(?:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|!.*?!)' | (?<!\w)\$\$.*?\$\$ )
  | (?P<word> \#\$?\w++(?:\.\$?\w++)?\# | \[\[[\w-]++\]\] | [\#$] | (?<=[\w\#])@[\w.]*+ )
  | (?P<name> "[^"]*+" | `[^`]*+` | \[[\w ]++\] )
  | (?P<bind> (?<![\w:\])"]):\w++ | \*\*\* | \? )
)"""
_LONG_LIST = 50
_UNIT = r"(?:year|month|day|hour|minute|second|microsecond)s?\b"
# Clauses that say nothing about tables or results, and that sqlglot knows in few dialects or none.
_NOISE = rf"""(?isx) (?=[wfosqnpc({{}}+,-]) (?:
    \bwith\s++(?:ur|cs|rs|rr|nc)\b(?!\s*+(?:as\b|\()) (?:\s++use\s++and\s++keep\s++\w++\s++locks)?
  | \bfor\s++(?:read|fetch)\s++only\b | \boptimize\s++for\s++\w++\s++rows?\b | \bskip\s++locked\s++data\b
  | \bqueryno\s++\d++ | \b(?:(?:next|prev)val|(?:next|previous)\s++value)\s++for\b | \(\s*+\+\s*+\)
  | \bfor\s++(?:bit|sbcs|mixed)\s++data\b | \bnologging\b | \bcurrent\s++of\b
  | \{{\s*+(?:fn|oj|d|ts|t)\b | \{{(?=\s*+(?:\w\s*+=\s*+)?call\b|\s*+escape\b) | \}}
  | (?P<kept>[+-]\s*+[\d{HASH}]\w*+\s++) {_UNIT}
  | (?P<first>,\s*+(?:\d++|'\s*+')) (?:\s*+,\s*+(?:\d++|'\s*+')){{{_LONG_LIST},}}+ (?=\s*+\))
)"""
_NOISE_HINTS = ("with", "for", "skip", "queryno", "nologging", "current", "{", "}", "+", "-")
_REGISTER = r"(?i)\b(current) (?=(?:date|time|timestamp|timezone|schema|sqlid|server|user|path)\b)"
# Db2 and Informix forms that are names in other SQL, so they are rewritten only after a failure.
_DOUBTFUL = rf"""(?ix) (?<=[\w)]) (?<!\bas) (?<!\bby) (?<!select) (?<!\bto) (?<!\band) (?<!\bor) (?<!where) \s++
    (?: (?:units\s++)?{_UNIT}(?!\s*+\() | (?P<concat>concat)(?=\s) ) | (?<=select)\s++(?P<top>first)(?=\s++\d)"""


@cache
def _pieces(dialect: str) -> re.Pattern[str]:
    return re.compile(_PIECE.replace("STRING", _ESCAPING_STRING if dialect in _ESCAPING_DIALECTS else _STANDARD_STRING))


def mentions(lowered: str, hints: tuple[str, ...]) -> bool:
    """A pattern that ignores letter case takes ten times as long to find nothing, and most find nothing."""
    return any(map(lowered.__contains__, hints))


def plain_sql(text: str, dialect: str) -> str:
    pieces = _pieces(dialect)

    def rewrite(piece: re.Match[str]) -> str:
        written = piece[0]
        match piece.lastgroup:
            case "comment":
                return " " * len(written)
            case "string":
                return "'" + " " * (len(written) - 2) + "'"
            case "dynamic":
                statement = pieces.sub(rewrite, piece["dynamic"][1:-1].replace("''", "' "))
                return " " * (len(piece["run"]) + 1) + statement + ";"
            case "body":
                return (" " * len(piece["do"]) + pieces.sub(rewrite, piece["body"])).ljust(len(written))
            case "word":
                return written.translate(_AS_LETTERS)
            case "bind":
                return "0" * len(written)
        return re.sub(r"#[\w.$]+#", rewrite_reference, written)

    def rewrite_reference(reference: re.Match[str]) -> str:
        return reference[0].translate(_AS_LETTERS)

    plain = pieces.sub(rewrite, text)
    lowered = plain.lower()
    if mentions(lowered, _NOISE_HINTS) or plain.count(",") > _LONG_LIST:
        plain = re.sub(_NOISE, lambda m: (m["kept"] or m["first"] or "").ljust(len(m[0])), plain)
    return re.sub(_REGISTER, r"\1_", plain) if "current " in lowered else plain


def without_doubtful_forms(plain: str) -> str:
    return re.sub(_DOUBTFUL, lambda m: (" ||" if m["concat"] else " TOP" if m["top"] else "").ljust(len(m[0])), plain)


def as_written(name: str) -> str:
    """A name from plain SQL, with its references back."""
    return name if name.isascii() else name.translate(_AS_WRITTEN)
