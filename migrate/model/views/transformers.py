"""Stages that evaluate expressions for each row."""

from collections.abc import Iterator

from dsmigrate.model.caching import cached_property
from dsmigrate.model.columns import Column, Variable
from dsmigrate.model.links import Link, LinkType
from dsmigrate.model.places import Value
from dsmigrate.model.views.files import NamedFile
from dsmigrate.model.views.processing import MappingStage

ALLOW_DUPLICATES = "allow_dups"
"""The name of a reference link's option, and its text when it is on."""


class ExpressionStage(MappingStage):
    @cached_property
    def _variables(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    def declaration(self, name: str) -> Column | Variable | None:
        """What a name in one of its expressions stands for, unless it is a parameter or a macro."""
        return self.input_columns.get(name) or self._variables.get(name)

    @property
    def lookup_keys(self) -> list[Value]:
        """Those that are more than an input column."""
        if len(self.inputs) < 2:
            return []
        keyed = [column for link in self.inputs for column in link.columns if column.lookup_key]
        return [column.lookup_key_value for column in keyed if column.lookup_key not in self.input_columns]


class Lookup(ExpressionStage, types=["PxLookup"]):
    @cached_property
    def references(self) -> list[Link]:
        return [link for link in self.inputs if link.type is LinkType.REFERENCE]

    @staticmethod
    def condition(link: Link) -> Value | None:
        return link.target.properties.first("Condition")

    @staticmethod
    def miss_setting(link: Link) -> Value:
        return link.target.properties.value("LookupFail")

    @staticmethod
    def on_miss(link: Link) -> str:
        """`fail`, `continue`, `drop` or `reject`."""
        return link.target.properties.text("LookupFail", "fail").lower()

    @classmethod
    def on_unmet_condition(cls, link: Link) -> str:
        """As `on_miss`; blank for a link that has no condition."""
        return link.target.properties.text("ConditionNotMet", "fail").lower() if cls.condition(link) else ""

    @staticmethod
    def duplicates_switch(link: Link) -> Value:
        return link.target.properties.value(ALLOW_DUPLICATES)

    @staticmethod
    def allows_duplicates(link: Link) -> bool:
        return link.target.properties.flag(ALLOW_DUPLICATES)

    @property
    def optional_inputs(self) -> tuple[Link, ...]:
        """Those that need not have a matching row."""
        return tuple(ref for ref in self.references if "continue" in (self.on_miss(ref), self.on_unmet_condition(ref)))

    def expressions(self) -> Iterator[Value]:
        return filter(None, [*self.lookup_keys, *map(self.condition, self.inputs)])


class Transformer(ExpressionStage, types=["CTransformerStage", "PxSVTransformer"]):
    """In parallel and server jobs alike. A server Transformer does lookups too."""

    @property
    def is_basic(self) -> bool:
        """Whether it is the BASIC Transformer of a parallel job."""
        return self.type == "PxSVTransformer"

    @staticmethod
    def constraint(link: Link) -> Value | None:
        return link.source.properties.first("Constraint")

    @staticmethod
    def is_otherwise(link: Link) -> bool:
        return link.source.properties.flag("Reject")

    @staticmethod
    def abort_after(link: Link) -> Value | None:
        properties = link.source.properties
        return properties.value("RowLimit") if properties.flag("RowLimit") else None

    @property
    def trigger_routines(self) -> list[Value]:
        """Those that a parallel Transformer runs before and after its rows. The legacy spelling is unverified."""
        return [
            self.properties.value(key)
            for key, text in self.properties.texts.items()
            if key.startswith(("Triggers[", "BeforeSubr", "AfterSubr"))
            and key.endswith(("Name", "Subr"))
            and text.strip()
        ]

    @property
    def trigger_settings(self) -> list[str]:
        """The routines that run before and after the stage, and their arguments, which may name its variables."""
        return [text for key, text in self.properties.texts.items() if "trigger" in key.lower() or "Subr" in key]

    @property
    def key_file(self) -> NamedFile | None:
        """The state file behind `NextSurrogateKey()`."""
        is_in_file = self.properties.text("SKKeySourceType", "file") == "file"
        path = self.properties.first("SurKeyStateFile") if is_in_file else None
        return NamedFile(path, None, is_written=True, keeps_contents=True) if path else None

    @cached_property
    def _expressions(self) -> list[Value]:
        values: list[Value | None] = [part for each in self.variables for part in (each.initial, each.expression)]
        values += self.lookup_keys
        plain = self.input_columns
        for link in self.outputs:
            values.append(self.constraint(link))
            values += [c.derivation_value for c in link.columns if c.derivation not in plain and c.derivation]
        return [value for value in values if value]

    def expressions(self) -> Iterator[Value]:
        return iter(self._expressions)
