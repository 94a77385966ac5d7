"""The operator-precedence parser that every dialect builds on."""

import re
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import ClassVar, NoReturn

from dsmigrate.language.expression.nodes import COMPARISONS, Node, Operation, children

MAX_DEPTH = 200
MAX_LENGTH = 2_000_000
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
END = ""
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"


class ParseError(ValueError):
    """Text that does not parse. The message quotes no word or literal of it, as any may be a password."""

    def __init__(self, reason: str, offset: int, line: int, column: int) -> None:
        super().__init__(reason, offset, line, column)
        self.reason, self.offset, self.line, self.column = reason, offset, line, column

    @classmethod
    def at(cls, text: str, offset: int, reason: str) -> ParseError:
        return cls(reason, offset, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.reason}"


class LimitError(ParseError):
    """Text that may be valid, but is longer or deeper than is ever parsed."""


class Parser:
    """A cursor over tokens, which are kept in parallel lists so that making them takes no Python loop."""

    token_pattern: ClassVar[re.Pattern[str]]
    comment_opener: ClassVar[str]
    operators: ClassVar[Mapping[str, tuple[int, str]]]
    """The rank and standard spelling of each binary operator; a higher rank binds tighter."""
    implied_by: ClassVar[frozenset[str]] = frozenset()
    """The first characters of tokens that can follow an operand with no operator between."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise LimitError.at(text, 0, f"longer than {MAX_LENGTH:,} characters")
        self.text = text
        self.tokens, self.starts, self.ends = self.scan()
        self.tokens += (END, END, END)  # Room to look ahead.
        self.starts += (len(text), len(text))
        self.keys = list(map(str.lower, self.tokens))
        self.position = 0
        self.depth = 0

    def scan(self) -> tuple[list[str], list[int], list[int]]:
        """The tokens, where each starts and where each ends."""
        parts = self.token_pattern.split(self.text)
        offsets = list(accumulate(map(len, parts)))
        tokens, starts, ends = parts[1::2], offsets[:-1:2], offsets[1::2]
        if self.comment_opener not in self.text:
            return tokens, starts, ends
        code = [index for index, token in enumerate(tokens) if not token.startswith(self.comment_opener)]
        return [tokens[i] for i in code], [starts[i] for i in code], [ends[i] for i in code]

    def guarded[Result](self, rule: Callable[[], Result]) -> Result:
        """Run a grammar rule, even for a caller that has little stack left."""
        try:
            return rule()
        except RecursionError:
            raise LimitError.at(self.text, self.starts[self.position], "nested too deeply") from None

    def whole(self) -> Node:
        node = self.expression()
        if self.keys[self.position] != END:
            self.expected("an operator")
        return node

    def expression(self, floor: int = 0) -> Node:
        """Operands joined by operators that rank above `floor`."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(TOO_DEEP, LimitError)
        keys, operators = self.keys, self.operators
        start = self.starts[self.position]
        node = self.operand()
        while True:
            entry = operators.get(keys[self.position])
            if entry is None and keys[self.position][:1] in self.implied_by:
                entry = self.implied_operator()
            if entry is None or entry[0] <= floor:
                self.depth -= 1
                return node
            rank, operator = entry
            self.position += operator != "format"
            if operator in COMPARISONS:
                operator = self.comparison(operator)
            operands = [node, self.expression(rank)]
            while operator not in COMPARISONS and operators.get(keys[self.position]) == entry:
                self.position += 1
                operands.append(self.expression(rank))
            node = Operation(operator, tuple(operands), start, self.ends[self.position - 1])

    def implied_operator(self) -> tuple[int, str] | None:
        """The operator that stands unwritten before the cursor."""
        return None

    def operand(self) -> Node:
        raise NotImplementedError

    def comparison(self, operator: str) -> str:
        """The whole operator, in a dialect where it can take two tokens."""
        return operator

    def accept(self, key: str) -> bool:
        if self.keys[self.position] != key:
            return False
        self.position += 1
        return True

    def expect(self, key: str) -> int:
        """Pass a token that must be there, and return where it ends."""
        if self.keys[self.position] != key:
            self.expected(f"'{key.title()}'")
        self.position += 1
        return self.ends[self.position - 1]

    def expected(self, wanted: str) -> NoReturn:
        self.fail(f"expected {wanted}, found {_describe(self.tokens[self.position])}")

    def fail(self, reason: str, error: type[ParseError] = ParseError) -> NoReturn:
        raise error.at(self.text, self.starts[self.position], reason)

    def check_height(self, root: Node) -> None:
        """Refuse a tree that grew too deep without brackets, as by thousands of alternating `+` and `-`."""
        level = [root]
        for _ in range(MAX_DEPTH):
            if not (level := [child for node in level for child in children(node)]):
                return
        raise LimitError.at(self.text, level[0].start, TOO_DEEP)


def _describe(token: str) -> str:
    if token in (END, "\n"):
        return "the end of the line" if token else "the end of the text"
    if token[0] in "\"'\\":
        return "a string" if len(token) > 1 else "a quote that is never closed"
    if re.fullmatch(NUMBER, token):
        return "a number"
    if token.lower() in ("if", "then", "else", "and", "or", "end") or (len(token) <= 2 and not token[0].isalpha()):
        return repr(token)
    return "a name"
