"""Shares out the edits of a pass among the pieces that hold their assets, and makes its new parameter sets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from attrs import define, evolve, field

from dsmigrate.analysis.calls import Target
from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.checker import Checked, Scanned
from dsmigrate.engine.conclusion import Conclusion, Proposal
from dsmigrate.engine.fixing.intent import PieceEdit
from dsmigrate.engine.fixing.originals import shelf_of
from dsmigrate.engine.fixing.patching import Patch
from dsmigrate.engine.survey import Survey
from dsmigrate.fixers.parameter_sets import has_sets
from dsmigrate.formats import Source, format_of, load_piece, read_piece
from dsmigrate.formats.legacy.parts import NEW_SETS_FOLDER
from dsmigrate.formats.outputs import is_loose, unpacked_roots
from dsmigrate.formats.scratch import store
from dsmigrate.model import (
    AddParameter,
    Asset,
    Generation,
    Kind,
    Parameter,
    ProvideParameterSet,
    Remove,
    SetText,
    asset_id,
)
from dsmigrate.model.changes import EditError
from dsmigrate.model.secrets import mask, reveal

Key = int | tuple[str, str]
"""A piece's number; for a new set, its id and where it goes."""


@define
class _JoinedSet:
    description: str
    members: dict[str, tuple[Parameter, int]] = field(factory=dict)
    """Each with its author."""
    users: dict[str, Summary] = field(factory=dict)


class Distribution:
    """An author stands for the fixes that ask for an edit: all that share its list, or that give a set one member.

    Thousands of fixes may share a member, and its set may go into thousands of files.
    """

    def __init__(
        self, fixes: Mapping[int, Proposal], count: int, survey: Survey[Scanned], state: Conclusion, scratch: Path
    ) -> None:
        self.survey, self.state, self.scratch = survey, state, scratch
        self.estate = state.assessment.estate
        self.patches: dict[Key, Patch] = {}
        self.authors: list[list[int]] = [[number] for number in range(count)]
        self.touched: defaultdict[str, set[int]] = defaultdict(set)
        """The authors of the edits to each asset, by its base id."""
        self.faults: dict[int, str] = {}
        self._sets: dict[tuple[str, str, Generation], _JoinedSet] = {}
        self._homes: dict[Source, str] = {}
        self._set_users: defaultdict[tuple[str, str, Generation], dict[str, Summary]] = defaultdict(dict)
        sharing: defaultdict[int, list[int]] = defaultdict(list)
        for number, proposal in fixes.items():
            sharing[id(proposal.fix.edits)].append(number)
        for numbers in sharing.values():
            self.authors[author := numbers[0]] = numbers
            for edit in fixes[author].fix.edits:
                if (asset := self.estate.by_id.get(edit.asset)) is None:
                    self._refuse(numbers, f"it edits {edit.asset}, which is not among the inputs")
                elif cut := next((source for source in self._sources(asset) if source.is_salvaged), None):
                    self._refuse(numbers, f"{cut.name} is in a damaged archive; export it again")
                elif isinstance(edit, ProvideParameterSet):
                    if not all(has_sets(copy.checked.summary) for copy in state.occurrences[asset.id]):
                        self._refuse(numbers, f"a copy of {asset.name} is from version 7, which has no parameter sets")
                    self._join(numbers, edit, asset)
                else:
                    self._deliver(author, edit)
                    if isinstance(edit, AddParameter) and edit.parameter.is_set:
                        self._set_users[asset.project, edit.parameter.name, asset.generation][asset.id] = asset
        for key, joined in self._sets.items():
            self._provide(key[1], joined, [*(joined.users | self._set_users[key]).values()])

    def _refuse(self, numbers: Iterable[int], reason: str) -> None:
        self.faults |= dict.fromkeys(numbers, reason)

    def _deliver(self, author: int, edit: PieceEdit) -> None:
        copies = self.state.occurrences[edit.asset]
        self.touched[self.estate.by_id[edit.asset].base_id].add(author)
        if isinstance(edit, Remove) and not edit.address:
            copies = sorted(copies, key=lambda copy: copy[:2])
            first = {self.survey.pieces[copy.piece].source: copy for copy in reversed(copies)}
            copies = [copy for copy in copies if copy is not first[self.survey.pieces[copy.piece].source]]
        for copy in copies:
            if copy.piece not in self.patches:
                self.patches[copy.piece] = Patch(
                    self.survey.pieces[copy.piece], {}, shelf_of(self.survey.found[copy.piece])
                )
            self.patches[copy.piece].edits.setdefault(author, []).append((copy.position, edit))

    def _join(self, numbers: list[int], edit: ProvideParameterSet, user: Summary) -> None:
        joined = self._sets.setdefault((user.project, edit.name, user.generation), _JoinedSet(edit.description))
        joined.users[user.id] = user
        for member in edit.members:
            if member.name not in joined.members:
                joined.members[member.name] = member, len(self.authors)
                self.authors.append([])
            self.authors[joined.members[member.name][1]] += numbers

    def _provide(self, name: str, joined: _JoinedSet, users: list[Summary]) -> None:
        members = [joined.members[member] for member in sorted(joined.members)]
        existing = self.estate.find(users[0], Target.PARAMETER_SET, name)
        for design in existing:
            for member, author in members:
                self._deliver(author, AddParameter(design.id, member))
        if not members or any(design.gaps for design in existing):
            return
        set_id = asset_id(users[0].project, Kind.PARAMETER_SET, name)
        if existing:
            description, folder = existing[0].description, existing[0].folder
            authored = self._copying(existing[0], members[0][1])
        else:
            description, folder = mask(joined.description), NEW_SETS_FOLDER
            authored = [(author, AddParameter(set_id, member)) for member, author in members]
        edits: dict[int, list[tuple[int, PieceEdit]]] = {}
        for author, edit in authored:
            edits.setdefault(author, []).append((0, evolve(edit, asset=set_id)))
        self.touched[set_id].update(edits)
        supplied = {self._home(source) for design in existing for source in self._sources(design)}
        for source in dict.fromkeys(source for user in users for source in self._sources(user)):
            if (home := self._home(source)) not in supplied:
                supplied.add(home)
                beside = self.survey.pieces[self._last_intact[source, users[0].project]]
                try:
                    piece, content = format_of(source).new_parameter_set(
                        beside, load_piece(beside), name, reveal(description), folder
                    )
                except EditError as error:
                    self._refuse(self._fixes_in(source, edits), str(error))
                    continue
                self.patches[set_id, home] = Patch(piece._replace(replacement=store(content, self.scratch)), edits)

    def _copying(self, design: Summary, author: int) -> list[tuple[int, PieceEdit]]:
        """The edits, with their authors, that turn an empty set into this one as the pass will leave it."""
        number, position, _ = self.state.occurrences[design.id][0]
        pending = [
            (other, edit)
            for other, edits in self.patches[number].edits.items()
            for at, edit in edits
            if at == position and not (isinstance(edit, Remove) and not edit.address)
        ]
        added = {edit.parameter.name: edit.parameter.default for _, edit in pending if isinstance(edit, AddParameter)}
        texts = {
            (*values.address, name): text
            for values in design.value_sets
            for name, text in (added | values.texts).items()
        }
        if isinstance(whole := [*read_piece(self.survey.pieces[number])][position], Asset):
            texts["long_description",] = whole.long_description
        superseded = {edit.address for _, edit in pending if isinstance(edit, SetText)}
        own: list[PieceEdit] = [AddParameter(design.id, member) for member in design.parameters]
        own += [SetText(design.id, address, text) for address, text in texts.items() if address not in superseded]
        return [(author, edit) for edit in own] + pending

    def _fixes_in(self, source: Source, authors: dict[int, list[tuple[int, PieceEdit]]]) -> set[int]:
        here = {author for patch in self.patches.values() if patch.piece.source == source for author in patch.edits}
        fixes = {number for author in authors for number in self.authors[author]}
        return {number for author in fixes & here for number in self.authors[author]} or fixes

    def _sources(self, asset: Summary) -> list[Source]:
        return [self.survey.pieces[copy.piece].source for copy in self.state.occurrences[asset.id]]

    def _home(self, source: Source) -> str:
        """What needs one copy of a set: a file, an unpacked ISX, or a folder of files that each hold one asset."""
        if source not in self._homes:
            folders = Path(source.name).parents
            folder = next((folder for folder in folders if folder in self._roots), folders[0])
            self._homes[source] = str(folder) if is_loose(source) else source.name
        return self._homes[source]

    @cached_property
    def _roots(self) -> set[Path]:
        return set(unpacked_roots(self.survey.inputs))

    @cached_property
    def _last_intact(self) -> dict[tuple[Source, str], int]:
        """A new set follows the last piece of its project that was read whole, or else one of its users."""
        last: dict[tuple[Source, str], int] = {}
        for number, (piece, found) in enumerate(zip(self.survey.pieces, self.survey.found, strict=True)):
            if found and isinstance(found[0], Checked):
                key = piece.source, found[0].summary.project
                is_intact = all(isinstance(item, Checked) and not item.summary.gaps for item in found)
                if key not in last or (is_intact and piece.end > piece.start):
                    last[key] = number
        return last
