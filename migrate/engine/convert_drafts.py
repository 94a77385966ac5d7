"""Converts an asset while it is at hand to be checked, which spares reading it once more. This is a worker's job."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from dsmigrate.analysis.summary import Summary
from dsmigrate.engine.catalogue import Catalogue
from dsmigrate.engine.checker import Checked, Checker
from dsmigrate.engine.convert_plan import ORDER
from dsmigrate.engine.reporting import Outcome
from dsmigrate.engine.settings import Run
from dsmigrate.formats import Piece, load_piece, read_piece
from dsmigrate.formats.nextgen.connections import Destination
from dsmigrate.formats.nextgen.converter import Result, connect, draft
from dsmigrate.formats.nextgen.stray_fields import field_problems, stray_fields
from dsmigrate.model import Asset, Generation, ReadError, RuleSet

_PART = "draft"
_CHANGED = "its file changed while it was being read"


def for_converting(run: Run) -> Run:
    """No finding is shown, so a rule runs only if it leads to a fix or, as every migration rule does, judges fixes."""
    rules = Catalogue(run).active.values()
    idle = [it.name for it in rules if it.rule.set is not RuleSet.MIGRATION and not (it.fix and it.grades_applied)]
    return evolve(run, settings=evolve(run.settings, ignore=(*run.settings.ignore, *idle)), detailed=True)


class DraftingChecker(Checker):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._plain = Checker(evolve(run, detailed=False))  # The fix loop needs the proposals, but no other detail.
        self._fixing = {
            name for name, it in self.catalogue.active.items() if it.fixer and it.fixer.best in it.grades_applied
        }

    def check(self, assets: Sequence[Asset]) -> list[Checked]:
        checked = self._plain.check(assets)
        for asset, (summary, outcome) in zip(assets, checked, strict=True):
            if asset.kind in ORDER and asset.generation is Generation.LEGACY and not self._may_be_fixed(outcome):
                summary.parts[_PART] = (_draft(asset),)
        return checked

    def _may_be_fixed(self, outcome: Outcome) -> bool:
        """A wrong guess costs only time: a fixed asset is checked again, and one without a draft is read again."""
        return any(outcome.findings[position].rule in self._fixing for position in outcome.for_fixers)


def draft_of(asset: Summary) -> Result | None:
    return next(iter(asset.parts.get(_PART, ())), None)


class Work(NamedTuple):
    piece: Piece
    position: int
    draft: Result | None
    destinations: Mapping[str, Destination]


def finish(work: Work) -> Result:
    try:
        result = _finished(work)
    except OSError, ReadError:
        return Result(reasons=[_CHANGED])
    except Exception as error:
        return _failed(error)
    return Result([] if result.reasons else result.outputs, result.reasons)


def _finished(work: Work) -> Result:
    content = load_piece(work.piece)
    result, problems = work.draft, []
    if (strays := stray_fields(work.piece, content)) or result is None:
        found = list(read_piece(work.piece, content))[work.position :]
        if not found or not isinstance(found[0], Asset):
            return Result(reasons=[_CHANGED])
        result, problems = draft(found[0]), [*field_problems(found[0], strays, work.piece.header.encoding)]
    connect(result, work.destinations)
    result.reasons += problems
    return result


def _draft(asset: Asset) -> Result:
    try:
        return draft(asset)
    except Exception as error:
        return _failed(error)


def _failed(error: Exception) -> Result:
    """The message could quote a secret, and one asset must not stop the rest."""
    return Result(reasons=[f"dsmigrate failed on it with {type(error).__name__}; please report this"])
