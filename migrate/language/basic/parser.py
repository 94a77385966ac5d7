"""The grammar of BASIC's blocks, loops and clauses."""

import re
from collections.abc import Collection

from dsmigrate.language.basic.lexer import COMMENT, DIRECTIVE, LABEL
from dsmigrate.language.basic.phrases import AFTER_STATEMENT, CLAUSES, SEPARATORS, PhraseParser
from dsmigrate.language.basic.statements import Assign, Body, Command, Comment, For, If, Jump, Label, Loop, Statement
from dsmigrate.language.expression import Call, Number, Operation, String
from dsmigrate.language.expression.datastage import OPERATORS, is_name
from dsmigrate.language.expression.parser import END, LimitError

MAX_NESTING = 80
_BLOCK_ENDS = frozenset({"end", "next", "repeat", "case", "then", "else"})
_SYNONYMS = {"equ": "equate", "dimension": "dim", "com": "common", "display": "crt", "go": "goto"}
_CONDITION_COMMANDS = frozenset({"readseq", "readblk", "readnext", "locate", "find", "findstr", "read"})
# Statements that cannot fail take no clause, so an ELSE after one belongs to the IF around it.
_TAKE_NO_CLAUSE = re.compile(
    "abort|call|clear.*|continue|convert|crt|deffun|del|dim|equate|execute|exit|ins|mat(build|parse)|nap|null|perform"
    "|precision|print|randomize|remove|return|sleep|stop|swap"
)
_TAKE_ONLY_ON_ERROR = re.compile("close.*|weofseq|release|.*select.?")


class ProgramParser(PhraseParser):
    nesting = 0

    def program(self) -> Body:
        body = self.block({END, "end"})
        while self.key == "end":
            body += (Command.plain("end", self.line),)
            self.position += 1
            body += self.block({END, "end"})
        return body

    def block(self, ends: Collection[str]) -> Body:
        """Statements up to one of these words, which is left unread."""
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            self.fail(f"statements are nested more than {MAX_NESTING} levels deep", LimitError)
        body: list[Statement] = []
        while self.key not in ends or self.at_assignment() or self.keys[self.position + 1] == "transaction":
            if self.key in SEPARATORS:
                self.position += 1
            elif self.key == END or (self.key in _BLOCK_ENDS and not self.at_assignment()):
                if self.keys[self.position + 1] != "transaction":
                    self.expected(" or ".join(sorted(f"'{end.title()}'" for end in ends if end.isalpha())))
                body.append(self.command())
            else:
                body.append(self.statement())
        self.nesting -= 1
        return tuple(body)

    def statement(self) -> Statement:
        token, line = self.tokens[self.position], self.line
        if token.startswith(" "):
            self.position += 1
            return _marked_statement(token, line, self.starts[self.position - 1])
        if self.at_assignment() or self.accept("let") or self.key == "mat":
            return _as_statement(self.assignment())
        keyword = _SYNONYMS.get(self.key, self.key)
        if keyword in ("while", "until"):
            return self.loop_test()
        if keyword in ("goto", "gosub") or (keyword, self.keys[self.position + 1]) == ("return", "to"):
            return Jump(self.jump_keyword(), self.label(), line)
        if self.accept("on"):
            return self.computed_jump(line)
        if self.accept("if"):
            condition = self.value()
            clauses = self.clauses()
            if not clauses or clauses.keys() - {"then", "else"}:
                self.expected("'Then'")
            return If((condition,), (clauses.get("then", ()), clauses.get("else", ())), line)
        if self.accept("for"):
            return self.for_loop(line)
        if self.accept("loop"):
            body = self.block({"repeat"})
            self.position += 1
            return Loop((body,), line)
        if (keyword, self.keys[self.position + 1]) == ("begin", "case"):
            return self.case(line)
        return self.command()

    def for_loop(self, line: int) -> For:
        variable = self.name()
        self.expect("=")
        limits = [self.value()]
        self.expect("to")
        limits.append(self.value())
        if self.accept("step"):
            limits.append(self.value())
        body = self.block({"next"})
        self.position += 1
        if is_name(self.key) and self.key not in AFTER_STATEMENT:
            self.position += 1
        return For(variable, tuple(limits), (body,), line)

    def loop_test(self) -> Statement:
        line, until = self.line, self.key == "until"
        self.position += 1
        leave: Body = (Command.plain("exit", line),)
        test: Statement
        if self.key in _CONDITION_COMMANDS and self.keys[self.position + 1] not in {*OPERATORS, *AFTER_STATEMENT}:
            test = self.command()._replace(clauses=("then" if until else "else",), bodies=(leave,))
        else:
            test = If((self.value(),), (leave, ()) if until else ((), leave), line)
        self.accept("do")
        return test

    def case(self, line: int) -> If:
        self.position += 2
        opening = self.block({"case", "end"})
        if not all(isinstance(statement, Comment) for statement in opening) or self.key != "case":
            self.fail("'Case' must follow 'Begin Case'")
        conditions, bodies = [], []
        while self.accept("case"):
            conditions.append(self.value())
            bodies.append(opening + self.block({"case", "end"}))
            opening = ()
        self.position += 1
        self.expect("case")
        return If(tuple(conditions), (*bodies, ()), line)

    def computed_jump(self, line: int) -> If:
        selector = self.value()
        if self.key not in ("go", "goto", "gosub"):
            self.expected("'GoTo' or 'GoSub'")
        keyword = self.jump_keyword()
        jumps: list[Body] = [(Jump(keyword, self.label(), line),)]
        while self.accept(","):
            jumps.append((Jump(keyword, self.label(), line),))
        # A selector out of range takes the first or the last label.
        place = selector.start, selector.end
        tests = [Operation("<", (selector, Number(str(n + 1), *place)), *place) for n in range(1, len(jumps))]
        return If(tuple(tests), tuple(jumps), line)

    def jump_keyword(self) -> str:
        keyword = self.key
        self.position += 1
        if keyword == "go" and self.accept("sub"):
            return "gosub"
        if keyword in ("go", "return"):
            self.accept("to")
        return {"go": "goto", "return": "return to"}.get(keyword, keyword)

    def command(self) -> Command:
        line = self.line
        keyword = self.name("a statement").name.lower()
        keyword = _SYNONYMS.get(keyword, keyword)
        parts = self.parts(keyword)
        clauses = {} if _TAKE_NO_CLAUSE.fullmatch(keyword) else self.clauses(keyword)
        words, arguments = zip(*parts, strict=True) if parts else ((), ())
        return Command(keyword, words, arguments, tuple(clauses), tuple(clauses.values()), line)

    def clauses(self, keyword: str = "if") -> dict[str, Body]:
        """ON ERROR, LOCKED, THEN and ELSE, each on one line or as a block, and each perhaps on a new line."""
        clauses: dict[str, Body] = {}
        for clause in CLAUSES[:1] if _TAKE_ONLY_ON_ERROR.fullmatch(keyword) else CLAUSES:
            before = self.position
            comments = self.blank_lines()
            if (
                self.key != clause
                or (clause == "on" and self.keys[self.position + 1] != "error")
                or self.at_assignment()
            ):
                self.position = before
                continue
            self.position += 1 + (clause == "on")
            opening = self.position
            self.blank_lines()
            is_block = "\n" in self.keys[opening : self.position]
            self.position = opening
            body = self.block({"end"} if is_block else {END, "\n", "locked", "then", "else", "repeat", "next"})
            self.position += is_block
            clauses["on error" if clause == "on" else clause] = comments + body
        return clauses

    def blank_lines(self) -> Body:
        comments = []
        while self.key in SEPARATORS or self.key.startswith(COMMENT):
            if self.key in SEPARATORS:
                self.position += 1
            else:
                comments.append(self.statement())
        return tuple(comments)


def _as_statement(assign: Assign) -> Statement:
    """`x = Remove(array, mark)` reads as `Remove x From array Setting mark`."""
    call = assign.value
    if isinstance(call, Call) and call.function == "remove" and len(call.arguments) == 2:
        return Command("remove", ("", "from", "setting"), (assign.target, *call.arguments), (), (), assign.line)
    return assign


def _marked_statement(token: str, line: int, start: int) -> Statement:
    mark, text = token[:2], token[2:]
    if mark == DIRECTIVE:
        keyword, _, rest = text.partition(" ")
        return Command.plain(f"${keyword}", line, String(rest, start, start))
    return Label(text, line) if mark == LABEL else Comment(text, line)
