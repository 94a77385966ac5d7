"""A stage or activity. Its subclasses, in `views`, name what each type's properties mean."""

from collections.abc import Iterable, Iterator

from attrs import field, frozen

from dsmigrate.model.caching import Caching, cached_property
from dsmigrate.model.columns import Column, Variable
from dsmigrate.model.links import Link
from dsmigrate.model.places import Element, Value
from dsmigrate.model.properties import Properties

VIEWS: dict[str, type[Stage]] = {}


@frozen
class Box:
    x: int = 0
    y: int = 0
    width: int = 48
    height: int = 48


@frozen
class Stage(Element, Caching):
    """A view is a plain subclass that adds properties but no fields: `class Join(Stage, types=["PxJoin"])`."""

    id: str
    type: str
    properties: Properties
    inputs: tuple[Link, ...] = ()
    outputs: tuple[Link, ...] = ()
    variables: tuple[Variable, ...] = ()
    arguments: tuple[Value, ...] = ()
    """What is passed to a job, routine or container, each under the callee's name for it."""
    description: str = ""
    box: Box = field(default=Box(), repr=False)
    container: str = ""
    """The name of the local container that the stage is drawn in; empty on the job's own canvas."""

    def __init_subclass__(cls, types: Iterable[str] = ()) -> None:
        VIEWS.update(dict.fromkeys(types, cls))

    @property
    def all_properties(self) -> list[Properties]:
        """The stage's own properties, then those that it sets on its links."""
        found = [self.properties]
        for link in self.inputs:
            found.append(link.target.properties)
        for link in self.outputs:
            found.append(link.source.properties)
        return found

    @cached_property
    def input_columns(self) -> dict[str, Column]:
        """By the name that a derivation gives them: `link.column`."""
        return {f"{link.name}.{column.name}": column for link in self.inputs for column in link.columns}

    def expressions(self) -> Iterator[Value]:
        """The expressions that this stage evaluates, but for plain mappings. They name parameters without `#`."""
        return iter(())


@frozen
class Annotation(Element):
    text: str
    box: Box = field(default=Box(), repr=False)
    container: str = ""

    @property
    def value(self) -> Value:
        return Value(self.owner, self.line, self.name, self.text, ("text",))
