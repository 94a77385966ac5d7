"""Chooses fixes that can be made in one pass. One that meets another waits, and its fixer is asked again."""

from collections.abc import Iterable, Iterator

from dsmigrate.analysis.estate import Estate
from dsmigrate.engine.conclusion import Proposal
from dsmigrate.model import AddParameter, Address, Edit, Parameter, ProvideParameterSet, Remove, ReplaceText
from dsmigrate.model.secrets import reveal

Claim = tuple[Address, object]
"""A place, beginning with its asset, and what is to become of it. Equal claims do not conflict."""


def compatible(proposals: Iterable[Proposal], estate: Estate) -> Iterator[Proposal]:
    """Earlier proposals go first."""
    claimed: dict[Address, object] = {}
    below: set[Address] = set()

    def claim(edits: Iterable[Edit]) -> bool:
        claims = [claim for edit in edits for claim in _claims(edit, estate)]
        if any(
            claimed.get(place, intent) != intent
            or place in below
            or any(place[:length] in claimed for length in range(2, len(place)))
            for place, intent in claims
        ):
            return False
        claimed.update(claims)
        below.update(place[:length] for place, _ in claims for length in range(2, len(place)))
        return True

    granted: dict[int, bool] = {}  # Many fixes can share one long list of edits.
    for proposal in proposals:
        if (edits := id(proposal.fix.edits)) not in granted:
            granted[edits] = claim(proposal.fix.edits)
        if granted[edits]:
            yield proposal


def essence(parameter: Parameter) -> tuple[str, str]:
    """What makes two parameters of one name the same. Each job chooses its own values of a set."""
    return parameter.type, "" if parameter.is_set else reveal(parameter.default)


def _claims(edit: Edit, estate: Estate) -> Iterator[Claim]:
    match edit:
        case ProvideParameterSet():
            project = user.project if (user := estate.by_id.get(edit.asset)) else ""
            yield from (((f"set {project}/{edit.name}", member.name), essence(member)) for member in edit.members)
        case AddParameter():
            yield (edit.asset, *edit.parameter.address), essence(edit.parameter)
        case ReplaceText():
            yield (edit.asset, *edit.address, reveal(edit.old)), reveal(edit.new)
        case Remove():
            if edit.address:  # Dropping the spare copies of an asset leaves one for the other fixes.
                yield (edit.asset, *edit.address), None
        case _:
            yield (edit.asset, *edit.address), reveal(edit.text)
