"""Parameters, and the values that sets and callers give them."""

from enum import StrEnum

from attrs import field, frozen

from dsmigrate.model.places import Address, Element, Owner, Value


class ParameterType(StrEnum):
    STRING = "string"
    ENCRYPTED = "encrypted"
    INTEGER = "integer"
    FLOAT = "float"
    PATH = "path"
    LIST = "list"
    DATE = "date"
    TIME = "time"
    TIMESTAMP = "timestamp"
    PARAMETER_SET = "parameter_set"


AS_PREDEFINED = "(As pre-defined)"
"""The default of a parameter set in a job that chooses no value set."""


@frozen
class Parameter(Element):
    type: ParameterType
    default: str = ""
    prompt: str = ""
    help: str = ""
    choices: tuple[str, ...] = ()

    @classmethod
    def new(cls, name: str, type: ParameterType, default: str = "", prompt: str = "", help: str = "") -> Parameter:
        """A parameter for a fixer to add."""
        return cls(Owner(), 0, name, type, default, prompt or name, help)

    @property
    def address(self) -> Address:
        return ("parameters", self.name)

    @property
    def default_value(self) -> Value:
        return Value(self.owner, self.line, self.name, self.default, (*self.address, "default"))

    @property
    def is_environment_variable(self) -> bool:
        return self.name.startswith("$")

    @property
    def is_set(self) -> bool:
        return self.type is ParameterType.PARAMETER_SET


@frozen
class ValueSet(Element):
    """One named choice of values for a parameter set's members."""

    texts: dict[str, str] = field(hash=False)

    @property
    def address(self) -> Address:
        return ("value_sets", self.name)

    @property
    def values(self) -> list[Value]:
        return [Value(self.owner, self.line, name, text, (*self.address, name)) for name, text in self.texts.items()]
