"""A fix is data: edits on the model, which a format splices into the original bytes."""

from collections.abc import Sequence

from attrs import field, frozen

from dsmigrate.model.findings import Safety
from dsmigrate.model.parameters import Parameter
from dsmigrate.model.places import Address


@frozen
class SetText:
    """Give a property, expression, argument, default or stage name a new text. What is absent is created.

    `("parameters", name, "type")` takes a `ParameterType`. An empty text clears the value.
    """

    asset: str
    address: Address
    text: str = field(repr=False)


@frozen
class ReplaceText:
    """Replace each `old` within a value. Unlike `SetText`, several of these can meet in one value."""

    asset: str
    address: Address
    old: str = field(repr=False)
    new: str = field(repr=False)


@frozen
class Remove:
    """Remove a parameter, argument, variable or property; with the empty address, the asset itself."""

    asset: str
    address: Address


@frozen
class AddParameter:
    """Add a parameter to a job or set, unless it has an equal one."""

    asset: str
    parameter: Parameter


@frozen
class ProvideParameterSet:
    """See that the asset's file holds this set with these members.

    The members that all fixes give one set are joined, and the same set goes into every file that uses it.
    """

    asset: str
    name: str
    members: tuple[Parameter, ...]
    description: str = ""


Edit = SetText | ReplaceText | Remove | AddParameter | ProvideParameterSet
"""`asset` is a `Summary.id`. An edit reaches every identical copy of that asset."""


@frozen
class Fix:
    """Edits that apply together or not at all."""

    description: str
    edits: Sequence[Edit]
    safety: Safety


@frozen
class Declined:
    reason: str


ALREADY_IN_A_SET = Declined("its details are already in a parameter set")
"""That is the form which the fix aims at, so it is not listed among the fixes that were declined."""
