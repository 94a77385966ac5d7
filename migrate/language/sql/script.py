"""Divide a script into statements, and read those that are no query or change of rows by their opening words.

sqlglot has no grammar for procedural blocks, nor for most vendors' administrative statements.
"""

import re
from collections.abc import Iterator
from functools import cache

from attrs import evolve

from dsmigrate.language.sql.plain import HASH, as_written, mentions, plain_sql
from dsmigrate.language.sql.result import Sql, Star, Table

MAX_LENGTH = 2_000_000
_PART = r"""(?:\w++|"[^"]*+"|`[^`]*+`|\[[^\]]*+\])"""
_NAME = rf"{_PART}(?:\s*+\.++\s*+{_PART})*+"
_STATEMENT = r"""(?im)(?:"[^"]*+"|[^;\n]|\n(?![ \t]*+(?:go|/)[ \t]*+\r?$))++|\n[ \t]*+(?P<separator>go|/)"""
_QUERY = r"(?:select|sel|with)\b"
_DATA = rf"(?i)(?:\(\s*+)*+(?:{_QUERY}|(?:insert|ins|update|upd|delete|del|merge)\b)"
# What can stand before a statement in a block.
_CONTROL = rf"""(?isx) (?:
    (?P<block> begin\b(?!\s++(?:tran|work)) (?:\s++(?:not\s++)?atomic|\s++try|\s++catch)?
      | declare\b(?!\s++global\b)
      | create\s++(?:or\s++(?:replace|alter)\s++)?(?:proc|procedure|function|trigger)\b
        .*?(?:\b(?:is|as)\b|(?=\bbegin\b)) )
  | (?:if|elsif|elseif|when|case)\b .*?
    (?: \bthen\b | (?<![(\s])\s++(?=(?:begin|drop|truncate|delete|insert|create|exec)\b) )
  | (?:for|while)\b .*? \b(?:loop|do|begin)\b | forall\b .*? (?=\b(?:insert|update|delete|merge)\b)
  | end\b (?:[ \t]++\w++)? | (?:else|loop|exception)\b | <<\w++>>
  | (?:cursor\s++\w++|\w++\s++cursor|open\s++\w++)\b .*? \b(?:is|for)\s++(?=\(?{_QUERY})
  | lock(?:ing)?\s++(?:row|(?:table\s++|view\s++|database\s++)?{_NAME})
    \s++(?:for|in)\s++(?:access|read|write)\b(?:\s++mode)?
) \s*+"""
_SESSION = r"""(?ix) alter\s++session | use\b | database\b
  | set\s++(?:session\s++|local\s++)?(?:current[\s_]++)?(?!@)\w++
  | (?:exec(?:ute)?\s++|call\s++)? (?:sys\.)? dbms_session\.\w++"""
_DEFINITION = rf"""(?isx) (?: truncate(?:\s++table)?
    | (?:create|declare|replace|drop|alter|rename|refresh)\s++
      (?P<kind>(?:(?:or|replace|global|local|private|temp|temporary|volatile|multiset|set|external|transient
                    |unlogged|materialized|force|secure)\s++)*+) (?:table|view) )
    \s++ (?:if\s++(?:not\s++)?exists\s++)? (?P<names>{_NAME}(?:\s*+,\s*+{_NAME})*+)
    (?: .*? \bas\s*+ (?P<query>(?:\(\s*+)*+{_QUERY}.*?)
        (?:\b(?:with\s++(?:no\s++)?data|definition\s++only)\b.*)? \Z )?"""
_COPY = rf"(?i)copy\s++(?:into\s++)?(?P<name>{_NAME})\s*+(?:\([^()]*+\)\s*+)?(?:from|(?P<out>to))\b"
_CALL = (
    rf"(?i)(?:0\s*+=\s*+)?(?:call|exec|execute|perform)\s++(?!immediate\b)(?:procedure\s++|@\w++\s*+=\s*+)?({_NAME})"
)
_BARE_CALL = rf"""(?isx) (?!(?:null|return|raise|raise_application_error|exit|continue|commit|rollback)\b)
  ({_NAME}) \s*+ (?:\(.*\))? \Z"""
_ADMINISTRATION = r"""(?ix) (?: commit|rollback|savepoint|begin|start|bt|et|grant|revoke|comment|lock|unlock|analy[sz]e
  | collect|runstats|reorg|groom|generate|vacuum|update\s++statistics|create|alter|drop|rename|set|print|values|msck
  | invalidate|compute|refresh|purge|flush|connect|disconnect|checkpoint|dbcc|show|explain|if ) \b"""
_INTO_VARIABLES = r"""(?isx) (?<!insert) (?<!merge) (?<!\s) \s++
  (?: (?:bulk\s++collect\s++)? into\s [\w\s,.]*? (?=\bfrom\b) | returning\s.* )"""
_SYSTEM_TIME = r"""(?ix) (?<![\w."]) (?:
    (?:sysdate|systimestamp|localtime(?:stamp)?|current_(?:date|time|timestamp|datetime))\b
  | (?:now|getdate|getutcdate|sysdatetime|sysutcdatetime|sysdatetimeoffset|curdate|curtime|utc_timestamp|clock_timestamp
      |timeofday)(?=\s*+\() | unix_timestamp(?=\s*+\(\s*+\)) )"""
_RANDOM = r"""(?ix) (?<![\w"]) (?: dbms_random\.\w++
  | (?:rand|random|newid|sys_guid|uuid|uuid_string|gen_random_uuid|generate_uuid)(?=\s*+\() )"""
# Transact-SQL needs no semicolon between statements.
_UNMARKED_START = r"""(?ix) \b(?=[cdeiubts]) (?:
    (?P<case>case) | (?P<end>end) | insert\s++into | update\s++\S++\s++set | delete\s++from | exec(?:ute)? | declare
  | (?:truncate|drop|create)\s++table | if(?=\s) | begin | use | set\s++(?:nocount|identity_insert) ) \b"""
_UNFINISHED = r"(?i)(?:[(,]|\b(?:then|select|table|view))\Z"
_DUMMY_TABLES = frozenset(("dual", "sysdummy1", "sysdummyu", "dummy"))
_NO_QUERY = Sql()
_compiled = cache(re.compile)


def read_script(text: str, dialect: str) -> Sql:
    script = _Script(text, dialect)
    for statement in re.finditer(_STATEMENT, script.plain):
        if not statement["separator"]:
            for start, end in script.unmarked_statements(*statement.span()):
                script.read(start, end)
    return script.result()


def _words(pattern: str, plain: str, hints: tuple[str, ...]) -> tuple[str, ...]:
    if not mentions(plain.lower(), hints):
        return ()
    return tuple(dict.fromkeys(word.upper() for word in re.findall(pattern, plain)))


class _Script:
    def __init__(self, text: str, dialect: str) -> None:
        self.text = text
        self.dialect = dialect
        self.plain = plain_sql(text, dialect)
        self.in_block = self.is_past_limit = False
        self.error: str | None = None
        self.last_query = _NO_QUERY
        self.reads: list[Table] = []
        self.writes: list[Table] = []
        self.temporary: set[str] = set()
        self.stars: list[Star] = []
        self.session_state: list[str] = []
        self.procedures: list[str] = []

    def result(self) -> Sql:
        return evolve(
            self.last_query,
            error=self.error,
            is_past_limit=self.is_past_limit,
            reads=self._lasting(self.reads),
            writes=self._lasting(self.writes),
            stars=tuple(self.stars),
            system_time=_words(_SYSTEM_TIME, self.plain, ("sys", "time", "cur", "now", "get")),
            random=_words(_RANDOM, self.plain, ("rand", "newid", "uid")),
            session_state=tuple(dict.fromkeys(self.session_state)),
            procedures=tuple(dict.fromkeys(self.procedures)),
        )

    def unmarked_statements(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        has_lines = self.plain.find("\n", start, end) >= 0
        if has_lines and self.dialect in ("tsql", "") and not self._opens(r"(?i)\s*+(?:with|merge)\b", start, end):
            open_cases = 0
            for mark in re.compile(_UNMARKED_START).finditer(self.plain, start, end):
                if mark["case"] or (mark["end"] and open_cases):
                    open_cases += 1 if mark["case"] else -1
                elif not open_cases and self._starts_statement(start, mark.start()):
                    yield start, mark.start()
                    start = mark.start()
        yield start, end

    def _starts_statement(self, previous: int, position: int) -> bool:
        """Whether a keyword is first on its line, and the line before can end there."""
        before = self.plain[max(previous, position - 200) : position]
        return before.rstrip(" \t").endswith("\n") and not re.search(_UNFINISHED, before.rstrip()[-9:])

    def read(self, start: int, end: int) -> None:
        statement = self.plain[start:end]
        start, end = end - len(statement.lstrip()), start + len(statement.rstrip())
        while not self._opens(r"(?i)select\b", start, end) and (control := self._opens(_CONTROL, start, end)):
            self.in_block |= bool(control["block"])
            self._read_subqueries(start, control.end())
            start = control.end()
        if start >= end:
            return
        if self._opens(_DATA, start, end) and not self._opens(r"(?i)update\s++statistics\b", start, end):
            self._read_data(start, end, is_result=not self.in_block or self.dialect == "tsql")
        elif definition := self._opens(_DEFINITION, start, end):
            self._read_definition(definition)
        elif session := self._opens(_SESSION, start, end):
            if not (
                self.in_block and self._opens(r"(?i)set\s++(?!schema|path|current|search_path)\w++\s*+=", start, end)
            ):
                self.session_state.append(
                    as_written(" ".join(session[0].upper().replace("CURRENT_", "CURRENT ").split()))
                )
            self._read_subqueries(start, end)
        elif copy := self._opens(_COPY, start, end):
            (self.reads if copy["out"] else self.writes).append(Table.named(as_written(copy["name"])))
        elif self._opens(r"(?i)exec(?:ute)?(?:\s++immediate\b|\s*+\(|\s++sp_executesql\b)", start, end):
            self._fail(start, "the statement is put together at run time")
        elif call := self._opens(_CALL, start, end) or (self.in_block and self._opens(_BARE_CALL, start, end)):
            self.procedures.append(str(Table.named(as_written(call[1]))))
        elif self._opens(HASH, start, end):
            self._fail(start, "the statement comes from a parameter")
        elif self.in_block or self._opens(_ADMINISTRATION, start, end):
            self._read_subqueries(start, end)
        else:
            self._fail(start, "no known statement starts here")

    def _opens(self, pattern: str, start: int, end: int) -> re.Match[str] | None:
        return _compiled(pattern).match(self.plain, start, end)

    def _read_definition(self, definition: re.Match[str]) -> None:
        tables = [Table.named(as_written(name)) for name in re.findall(_NAME, definition["names"])]
        self.writes += tables
        is_temporary = re.search("(?i)temp|volatile", definition["kind"] or "") or tables[0].name.count("#") == 1
        if is_temporary and definition[0].lower().startswith(("create", "declare")):
            self._note_temporary(tables[0])
        if definition["query"]:
            self._read_data(*definition.span("query"), is_result=False)

    def _note_temporary(self, table: Table) -> None:
        self.temporary.add(table.name.lower())
        self.session_state.append("CREATE TEMPORARY TABLE")

    def _read_subqueries(self, start: int, end: int) -> None:
        while opening := re.compile(rf"(?i)\(\s*+{_QUERY}").search(self.plain, start, end):
            depth, start = 0, end
            for bracket in re.compile(r"[()]").finditer(self.plain, opening.start(), end):
                depth += 1 if bracket[0] == "(" else -1
                if not depth:
                    start = bracket.end()
                    break
            self._read_data(opening.start(), start, is_result=False)

    def _read_data(self, start: int, end: int, *, is_result: bool) -> None:
        from dsmigrate.language.sql.statement import Unreadable, read_statement  # sqlglot is slow to import.

        if end - start > MAX_LENGTH:
            self.error, self.is_past_limit = None, True  # It outranks any earlier fault.
            self._fail(start, f"the statement is longer than {MAX_LENGTH:,} characters")
            return
        statement = self.plain[start:end]
        if self.in_block and self.dialect != "tsql":
            statement = re.sub(_INTO_VARIABLES, lambda m: " " * len(m[0]), statement)
        try:
            found = read_statement(statement, self.dialect)
        except Unreadable as problem:
            self._fail(start + problem.offset, problem.cause)
            return
        self.reads += found.reads
        self.writes += found.writes
        if found.session_state:
            self._note_temporary(found.writes[0])
        if is_result and found.is_query:
            self.last_query = found
            spans = [(start + star.start, start + star.end) for star in found.stars]
            self.stars += [Star(first, last, self.text[first : last - 1]) for first, last in spans]

    def _fail(self, offset: int, cause: str) -> None:
        if self.error is None:
            line, column = self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)
            self.error = f"line {line}, column {column}: {cause}"

    def _lasting(self, tables: list[Table]) -> tuple[Table, ...]:
        distinct: dict[str, Table] = {}
        for table in tables:
            name = table.name.lower()
            is_dummy = name in _DUMMY_TABLES and table.schema.lower() in ("", "sys", "sysibm")
            if not (is_dummy or name in self.temporary or (name.startswith("#") and "#" not in name.lstrip("#"))):
                distinct.setdefault(str(table).lower(), table)
        return tuple(distinct.values())
