"""What a connecting stage reads or writes over one link, and the details with which it connects."""

from collections.abc import Iterator
from typing import NamedTuple

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import Link
from dsmigrate.model.places import Value
from dsmigrate.model.properties import NO, Properties
from dsmigrate.model.views.database_keys import Meaning, Purpose, Role, Setting, meaning_of

Settings = dict[Meaning, list[Value]]

# Genuine files show 0 and 4, and IBM's SDK lists the Oracle connector's numbers without their names.
_MODES = {
    "0": "insert",
    "1": "update",
    "2": "delete",
    "3": "insert_then_update",
    "4": "update_then_insert",
    "5": "delete_then_insert",
    "6": "bulk_load",
    "7": "user-defined_sql",
    "8": "pl_sql_block",
    "9": "insert_new_rows_only",
}
_REPLACING = frozenset({"1", "2", "3", "create", "replace", "truncate"})
_SWITCHES = frozenset({"0", "1", "true", "false"})
_LIMITS = (Setting.LIMITS_ROWS, Setting.LIMIT)
_ROLES = tuple(Role)
_AROUND = (Purpose.BEFORE, Purpose.AFTER)
_ROW_WRITES = (Purpose.INSERT, Purpose.UPDATE, Purpose.DELETE)
_TABLE_WRITES = (Purpose.CREATE, Purpose.DROP, Purpose.TRUNCATE)


class Detail(NamedTuple):
    role: Role
    value: Value


class Statement(NamedTuple):
    value: Value
    purpose: Purpose
    from_file: bool
    """The value is the path of a file that holds the SQL."""


class RowLimit(NamedTuple):
    rows: str
    switch: Value
    """The property that turns the limit off when it is 0."""


def settings_of(properties: Properties) -> Settings:
    settings: Settings = {}
    for key in filter(meaning_of, properties.texts):
        meaning, text = meaning_of(key), properties.texts[key]
        if meaning and text.strip() and not (text in _SWITCHES and meaning is Role.OTHER):
            settings.setdefault(meaning, []).append(properties.value(key))
    return settings


def _is_on(value: Value) -> bool:
    return value.text.strip().lower() not in NO


def _details(settings: Settings) -> tuple[Detail, ...]:
    roles = filter(settings.__contains__, _ROLES)
    return tuple([Detail(role, value) for role in roles for value in settings[role] if value.text not in _SWITCHES])


def details_of(properties: Properties) -> tuple[Detail, ...]:
    """The details of a connection asset."""
    return _details(settings_of(properties))


def vaulted(properties: Properties) -> str:
    """A text that names the details which a NextGen connection takes from a vault, in lower case."""
    return properties.text("Connection/vaulted_properties").lower()


def _statements(settings: Settings, *purposes: Purpose) -> Iterator[Statement]:
    for purpose in purposes:
        for value in settings.get(purpose, ()):
            if value.text.strip().lower() not in (*_SWITCHES, "statements", "file"):  # A choice can share the name.
                parent, _, name = value.name.rpartition("/")
                switches = (switch for switch in settings.get(Setting.FROM_FILE, ()) if _is_on(switch))
                owners = (value.name, parent) if purpose in (*_TABLE_WRITES, Purpose.SELECT) else (value.name,)
                from_file = any(switch.name.rpartition("/")[0] in owners for switch in switches)
                yield Statement(value, purpose, from_file or name.lower().endswith("file"))


class Transfer:
    """What a stage reads or writes over one link. The link's own settings override the stage's."""

    def __init__(self, link: Link, reads: bool, settings: Settings) -> None:
        self.link = link
        self.reads = reads
        self._settings = settings

    def _first(self, setting: Setting) -> Value | None:
        return self._settings[setting][0] if setting in self._settings else None

    def _text(self, setting: Setting) -> str:
        return self._settings[setting][0].text.strip().lower() if setting in self._settings else ""

    @cached_property
    def details(self) -> tuple[Detail, ...]:
        """In the order of `Role`. Empty where a NextGen stage names a connection asset."""
        return _details(self._settings)

    @property
    def copies(self) -> tuple[Value, ...]:
        """Properties that repeat details, and must change with them."""
        return tuple(self._settings.get(Setting.COPY, ()))

    @property
    def has_generation_off(self) -> bool:
        return Setting.GENERATE in self._settings and self._text(Setting.GENERATE) in NO and not self.is_bulk_load

    @property
    def quotes_names(self) -> bool:
        return self._text(Setting.QUOTES) not in NO

    @cached_property
    def row_statements(self) -> tuple[Statement, ...]:
        """The user's SQL that reads or writes the link's rows. What generated SQL has replaced is left out."""
        if self._text(Setting.GENERATE) not in NO or self._text(Setting.SOURCE) == "table" or self.is_bulk_load:
            return () if self.mode not in ("user-defined_sql", "pl_sql_block", "custom") else self._own_statements()
        return self._own_statements()

    @property
    def custom_statements(self) -> tuple[Statement, ...]:
        """An Enterprise stage stores the SQL that it generates too, but only then does it name a table."""
        table = self._first(Setting.TABLE)
        return () if table and table.name == "tablename[0]" else self.row_statements

    def _own_statements(self) -> tuple[Statement, ...]:
        purposes = (Purpose.SELECT,) if self.reads else _ROW_WRITES
        return tuple(_statements(self._settings, *purposes, Purpose.USER_DEFINED))

    @property
    def statements(self) -> Iterator[Statement]:
        yield from self.row_statements
        if self.replaces:
            yield from _statements(self._settings, *_TABLE_WRITES)
        if not self._settings.keys().isdisjoint(_AROUND) and self._text(Setting.BEFORE_AFTER) not in ("0", "false"):
            yield from _statements(self._settings, *_AROUND)

    @cached_property
    def table(self) -> Value | None:
        """The table property, unless the user's SQL leaves it without effect."""
        return self._first(Setting.TABLE) if self.replaces or not self.row_statements else None

    @cached_property
    def table_name(self) -> str:
        """With its schema, where that is a property of its own."""
        parts = (self._first(Setting.SCHEMA), self.table) if self.table else ()
        return ".".join(part.text.strip() for part in parts if part)

    @property
    def where(self) -> Value | None:
        return None if self.row_statements else self._first(Setting.WHERE)

    @property
    def clauses(self) -> list[Value]:
        """What the user adds to generated SQL."""
        return [] if self.row_statements else [c for c in (self.where, self._first(Setting.CLAUSE)) if c]

    @cached_property
    def mode(self) -> str:
        """`read`, or how rows are written: `insert`, `update_then_insert`, `bulk_load`..."""
        mode = self._text(Setting.MODE) or "insert"
        if mode == "8" and not any("plsql" in v.name.lower() for v in self._settings.get(Purpose.USER_DEFINED, ())):
            mode = "insert_new_rows_only"  # Only the Oracle connector means PL/SQL by 8.
        return "read" if self.reads else _MODES.get(mode, mode)

    @property
    def is_bulk_load(self) -> bool:
        return self.mode == "bulk_load"

    @cached_property
    def replaces(self) -> bool:
        """Whether the table is created, replaced or emptied first."""
        return not self.reads and self._text(Setting.TABLE_ACTION).lstrip("_") in _REPLACING

    @property
    def row_limits(self) -> Iterator[RowLimit]:
        if self._settings.keys().isdisjoint(_LIMITS):
            return
        switch = self._first(Setting.LIMITS_ROWS)
        limits = {v.name: v for v in self._settings.get(Setting.LIMIT, ()) if v.text.strip() not in ("0", "-1")}
        governed = [limits.pop(key).text.strip() for key in list(limits) if switch and key.endswith("/Limit")]
        if switch and _is_on(switch):
            yield RowLimit(governed[0] if governed else "a limited number of", switch)
        yield from (RowLimit(limit.text.strip(), limit) for limit in limits.values())

    @property
    def logs_column_values(self) -> Value | None:
        """The switch, if it is on."""
        switch = self._first(Setting.LOGS_VALUES)
        return switch if switch and _is_on(switch) else None

    @property
    def is_recoverable(self) -> bool:
        return self._text(Setting.NON_RECOVERABLE) in NO

    @property
    def is_partitioned(self) -> bool:
        return self._text(Setting.PARTITIONED) not in NO

    @property
    def procedure(self) -> Value | None:
        return self._first(Setting.PROCEDURE)
