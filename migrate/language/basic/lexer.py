"""BASIC source as tokens, with macros expanded and conditional compilation applied.

A line end is the token `"\\n"`. A comment, a label and a directive are one token each, marked by a prefix that no
other token can have.
"""

import re

from dsmigrate.language.expression.datastage import NAME, SYMBOL, is_string
from dsmigrate.language.expression.parser import MAX_LENGTH, NUMBER, LimitError, ParseError

COMMENT, LABEL, DIRECTIVE = " *", " :", " $"

_TOKEN = re.compile(rf"""\s*({NUMBER}|{NAME}|"[^"]*"|'[^']*'|\\[^\\]*\\|{SYMBOL})""")
_COMMENT = re.compile(r"\s*(?:\$?\*|!|(?i:rem)(?![\w.$%]))(.*)")
_LABEL = re.compile(r"\s*(?:([0-9][0-9.]*+)\s*:?|([A-Za-z][\w.$%]*+)\s*:(?!=))")
_DIRECTIVE = re.compile(r"\s*(?:[$#]([A-Za-z]+)(?![\w.$%]|\s*[-+:]?=)|((?i:include))\s(?!\s*[-+:]?=))\s*(\S*)\s*(.*)")
_BEFORE_STATEMENT = frozenset({";", "then", "else", "do"})


class Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.macros: dict[str, list[str]] = {}
        self.compiling: list[bool] = []

    def scan(self) -> tuple[list[str], list[int], list[int]]:
        for line in re.finditer(r"[^\r\n\x1a]+", self.text):
            start, end = line.span()
            if directive := _DIRECTIVE.match(self.text, start, end):
                self.directive(directive)
            elif all(self.compiling):
                self.line(start, end)
            if self.tokens and self.tokens[-1] not in (",", "\n"):  # A comma continues a statement on the next line.
                self.add("\n", end, end)
        return self.tokens, self.starts, self.ends

    def line(self, position: int, end: int) -> None:
        text, tokens = self.text, self.tokens
        at_statement = not tokens or tokens[-1] != ","
        if at_statement and not _COMMENT.match(text, position, end) and (label := _LABEL.match(text, position, end)):
            self.add(LABEL + (label[1] or label[2]), *label.span())
            position = label.end()
        while match := _TOKEN.match(text, position, end):
            if at_statement and (comment := _COMMENT.match(text, position, end)):
                self.add(COMMENT + comment[1], *comment.span())
                return
            token, position = match[1], match.end()
            if token == ";" and tokens[-1:] == [","]:
                return  # Only a comment can follow, in the middle of a continued statement.
            if is_string(token) and len(tokens) > 2 and tokens[-1].lower() in ("lit", "literally"):
                self.macros[tokens[-2]] = self.expand(token[1:-1], position)
                tokens[-1] = "lit"
            for expanded in self.macros.get(token, (token,)):
                self.add(expanded, *match.span(1))
            at_statement = token.lower() in _BEFORE_STATEMENT

    def directive(self, match: re.Match[str]) -> None:
        keyword, name, rest = (match[1] or match[2]).lower(), match[3], match[4]
        if keyword in ("ifdef", "ifndef"):
            self.compiling.append((name in self.macros) == (keyword == "ifdef"))
        elif keyword in ("else", "endif"):
            if not self.compiling:
                raise ParseError.at(self.text, match.start(), f"${keyword.upper()} has no $IFDEF")
            was_compiling = self.compiling.pop()
            self.compiling += [not was_compiling] * (keyword == "else")
        elif not all(self.compiling):
            return
        elif keyword == "define":
            self.macros[name] = self.expand(re.sub(r";\s*[*!].*", "", rest), match.start())
        elif keyword == "undefine":
            self.macros.pop(name, None)
        else:
            self.add(f"{DIRECTIVE}{keyword} {name} {rest.partition(';')[0]}".rstrip(), *match.span())

    def expand(self, replacement: str, offset: int) -> list[str]:
        tokens: list[str] = []
        for token in _TOKEN.findall(replacement.strip()):
            tokens += self.macros.get(token, (token,))
            if len(tokens) > 10_000:
                raise ParseError.at(self.text, offset, "a macro expands to more than 10,000 tokens")
        return tokens

    def add(self, token: str, start: int, end: int) -> None:
        if len(self.tokens) > MAX_LENGTH:
            raise LimitError.at(self.text, start, f"macros expand to more than {MAX_LENGTH:,} tokens")
        self.tokens.append(token)
        self.starts.append(start)
        self.ends.append(end)
