"""Passes of fixes, until none is left to make."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path

from attrs import evolve

from dsmigrate.analysis.connections import tables_by_place
from dsmigrate.engine.checker import Checked, Checker, Scanned
from dsmigrate.engine.conclusion import Conclusion, Proposal, conclude
from dsmigrate.engine.fixing.distribution import Distribution, Key
from dsmigrate.engine.fixing.patching import Patch, Patched, Patcher, Refused
from dsmigrate.engine.fixing.selection import compatible
from dsmigrate.engine.fixing.verdict import Verdict
from dsmigrate.engine.previews import listed_once, previews
from dsmigrate.engine.survey import Survey, sizes_of
from dsmigrate.engine.workers import Progress, run_all
from dsmigrate.model import RuleSet, Safety, Scope, Severity
from dsmigrate.model.changes import Difference
from dsmigrate.model.edits import ALREADY_IN_A_SET
from dsmigrate.plan.fix_result import Change, FixResult, Hindrance, Unapplied

MAX_PASSES = 20
_PATCH_COST = 2
"""Against that of a first reading, by which workers are allotted."""


class Loop:
    """A pass is tried on scratch copies. Rolling a fix back is trying the pass again without it."""

    def __init__(self, survey: Survey[Scanned], checker: Checker, scratch: Path, progress: Progress | None) -> None:
        self.survey, self.checker, self.scratch, self.progress = survey, checker, scratch, progress
        self.state = conclude(survey, checker)
        self.state.assessment.previews = previews(self.state, is_fixing=True)
        self.result = FixResult(self.state.assessment, self.state.assessment)
        self.rejected: dict[tuple[str, str], str] = {}
        """Why each fix was rolled back, by its finding's fingerprint and its description."""
        self._rejected_now: set[tuple[str, str]] = set()
        """Those rolled back since the last change. The others get another try, as a second run would give them."""

    def run(self) -> FixResult:
        for _ in range(MAX_PASSES):
            if not (fixes := self._next_fixes(self.rejected) or self._next_fixes(self._rejected_now)):
                break
            self._make_pass(fixes)
        self.result.changes.sort(key=attrgetter("asset"))
        self.result.after = self.state.assessment
        self.result.unapplied = list(self._unapplied())
        return self.result

    def _next_fixes(self, barred: Container[tuple[str, str]]) -> list[Proposal]:
        rules = self.checker.catalogue.rules
        offered = [
            proposal
            for proposal in self.state.proposals
            if proposal.finding.fix_applies and _identity(proposal) not in barred
        ]
        offered.sort(key=lambda p: (rules[p.finding.rule].set is not RuleSet.MIGRATION, p.fix.safety, p.finding.rule))
        return list(compatible(offered, self.state.assessment.estate))

    def _make_pass(self, fixes: list[Proposal]) -> None:
        """A fix keeps its number within the pass, so that a piece whose edits stay the same is not edited again."""
        done: dict[Key, tuple[Patch, Patched]] = {}
        chosen = dict(enumerate(fixes))
        while chosen:
            edits = Distribution(chosen, len(fixes), self.survey, self.state, self.scratch)
            refused = Refused(edits.faults, []) if edits.faults else self._patch(edits, done)
            if not any(refused):
                differences = _differences(edits, done)
                refused.faults.update((n, "it would change nothing") for n in chosen if not differences.get(n))
            if not any(refused):
                survey = self._with(edits, done)
                state = conclude(survey, self._keeping_connections())
                before, after = self.state.assessment, state.assessment
                refused = Verdict(chosen, edits, before, after, self.checker.catalogue).refusals()
                if not any(refused):
                    return self._accept(survey, state, chosen, differences)
            self.rejected |= {_identity(chosen[number]): reason for number, reason in refused.faults.items()}
            self._rejected_now.update(_identity(chosen[number]) for number in refused.faults)
            for number in {*refused.faults, *refused.deferred}:
                del chosen[number]
        return None

    def _keeping_connections(self) -> Checker:
        run = self.checker.run
        if not run.settings.connections:
            return self.checker
        tables = {**tables_by_place(self.state.assessment.estate), **run.settings.connections}
        return Checker(evolve(run, settings=evolve(run.settings, connections=tables)))

    def _patch(self, edits: Distribution, done: dict[Key, tuple[Patch, Patched]]) -> Refused:
        """What is refused goes by the number of the fix."""
        refused = Refused({}, [])
        due = {key: patch for key, patch in edits.patches.items() if key not in done or done[key][0] != patch}
        patches, patcher = [*due.values()], Patcher(self.checker, self.scratch)
        sizes = [size * _PATCH_COST for size in sizes_of(patch.piece for patch in patches)]
        results = run_all(patcher, patches, sizes, self.checker.run.workers, self.progress, "Fixing")
        for (key, patch), result in zip(due.items(), results, strict=True):
            if isinstance(result, Patched):
                done[key] = patch, result
                _share_findings(result.found, self.survey.found[key] if isinstance(key, int) else ())
                continue
            refused.faults.update((n, why) for author, why in result.faults.items() for n in edits.authors[author])
            refused.deferred.extend(number for author in result.deferred for number in edits.authors[author])
        return refused

    def _with(self, edits: Distribution, done: dict[Key, tuple[Patch, Patched]]) -> Survey[Scanned]:
        pieces, found = [*self.survey.pieces], [*self.survey.found]
        for key in edits.patches:
            patch, patched = done[key]
            if patched.replacement:
                at = slice(key, key + 1) if isinstance(key, int) else slice(len(pieces), None)
                pieces[at], found[at] = [patch.piece._replace(replacement=patched.replacement)], [patched.found]
        return evolve(self.survey, pieces=pieces, found=found)

    def _accept(
        self,
        survey: Survey[Scanned],
        state: Conclusion,
        fixes: dict[int, Proposal],
        differences: dict[int, tuple[Difference, ...]],
    ) -> None:
        self.survey, self.state = survey, state
        self._rejected_now.clear()
        self.result.passes += 1
        self.result.changes += [
            Change(f.rule, f.asset, f.stage, f.link, fix.safety, fix.description, f.fingerprint, listed)
            for (f, fix), listed in zip(fixes.values(), listed_once([differences[n] for n in fixes]), strict=True)
        ]

    def _unapplied(self) -> Iterator[Unapplied]:
        rules = self.checker.catalogue.active
        fixed = {(change.rule, change.asset, change.stage) for change in self.result.changes}
        for f in self.state.assessment.findings:
            if not (f.fix or f.fix_note) or f.fix_note == ALREADY_IN_A_SET.reason or not rules[f.rule].grades_applied:
                continue
            is_mild = f.scope is Scope.ESTATE or not f.severity.reaches(Severity.ACTION)
            is_residue = is_mild and (f.rule, f.asset, f.stage) in fixed
            if f.fix is None and is_residue and (fixer := rules[f.rule].fixer) and fixer.leaves_review:
                continue  # This is the form that the fix aims at, so nothing was declined.
            if f.fix is None:
                status, reason = Hindrance.DECLINED, f.fix_note
            elif f.fix is Safety.UNSAFE and not f.fix_applies:
                status, reason = Hindrance.WITHHELD, f.fix_note
            else:
                unsettled = f"other fixes still stood in its way after {MAX_PASSES} passes"
                status, reason = Hindrance.ROLLED_BACK, self.rejected.get((f.fingerprint, f.fix_note), unsettled)
            yield Unapplied(f.rule, f.asset, f.stage, f.link, status, reason, f.fingerprint)


def _share_findings(found: Sequence[Scanned], earlier: Sequence[Scanned]) -> None:
    """Most findings outlast a fix, and they fill most of the memory, so their texts are held once."""
    known = {f.fingerprint: f for item in earlier if isinstance(item, Checked) for f in item.outcome.findings}
    for findings in (item.outcome.findings for item in found if isinstance(item, Checked)):
        for at, finding in enumerate(findings):
            if (old := known.get(finding.fingerprint)) and (moved := old._replace(line=finding.line)) == finding:
                findings[at] = old if old == moved else moved


def _identity(proposal: Proposal) -> tuple[str, str]:
    return proposal.finding.fingerprint, proposal.fix.description


def _differences(edits: Distribution, done: dict[Key, tuple[Patch, Patched]]) -> dict[int, tuple[Difference, ...]]:
    """By fix, and once however many copies of an asset there are."""
    by_author: defaultdict[int, dict[Difference, None]] = defaultdict(dict)
    for key in edits.patches:
        for author, differences in done[key][1].differences.items():
            by_author[author].update(dict.fromkeys(differences))
    authors_of: defaultdict[int, list[int]] = defaultdict(list)
    for author in sorted(by_author):
        for number in edits.authors[author]:
            authors_of[number].append(author)

    @cache
    def joined(*authors: int) -> tuple[Difference, ...]:
        return tuple({difference: None for author in authors for difference in by_author[author]})

    return {number: joined(*authors) for number, authors in authors_of.items()}
