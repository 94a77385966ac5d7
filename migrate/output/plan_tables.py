"""The plan as a part of the JSON document, as sheets of the workbook, and as lines of the summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from dsmigrate.output.documents import Row
from dsmigrate.output.tables import Cell
from dsmigrate.output.wording import counted
from dsmigrate.plan.plan import Plan
from dsmigrate.plan.records import Hours, JobPlan, RollUp, StageSupport

JSON_CAUSES = 100
HEADLINE_CAUSES = 3
Table = tuple[Sequence[str], Iterable[Sequence[Cell]]]
_HOURS = ("low_hours", "high_hours")


def plan_document(plan: Plan) -> Row:
    """Jobs are listed once, each with its wave, and the graph is only counted: `lineage` gives its edges."""
    graph = plan.graph
    return {
        "readiness": plan.readiness,
        "effort": plan.effort,
        "bands": plan.bands,
        "cause_count": len(plan.causes),
        "causes": iter(plan.causes[:JSON_CAUSES]),
        "waves": (wave._asdict() | {"jobs": len(wave.jobs)} for wave in plan.waves),
        "roll_ups": {
            grouping: (row._asdict() | {"jobs": len(row.jobs)} for row in rows)
            for grouping, rows in plan.roll_ups.items()
        },
        "retirement": plan.retirement,
        "stage_support": iter(plan.stage_support),
        "progress": plan.progress,
        "graph": {
            "nodes": len(graph.nodes),
            "edges": len(graph.edges),
            "unresolved_edges": graph.count_unresolved(),
        },
        "assumptions": iter(plan.assumptions),
        "jobs": iter(plan.jobs.values()),
    }


def rounded(hours: Hours) -> list[str]:
    """Halves round up, as they do in the report's scripts."""
    return [f"{int(each * 10 + 0.5) / 10:g}" if each < 10 else f"{int(each + 0.5):,}" for each in hours]


def hours_text(hours: Hours) -> str:
    return f"{' to '.join(rounded(hours))} hours"


def plan_lines(plan: Plan) -> Iterator[str]:
    saved = plan.effort.saved_by_fix
    saving = f"; fix saves another {hours_text(saved)}" if saved.high else ""
    yield f"Effort: {hours_text(plan.effort.total)} in {counted(len(plan.waves), 'wave')}{saving}."
    first = plan.causes[:HEADLINE_CAUSES]
    if first and (cleared := first[-1].cleared):
        needed = first[: len(list(takewhile(lambda cause: cause.cleared < cleared, first))) + 1]
        names = [cause.name if cause.name in cause.rules else cause.title for cause in needed]
        yield f"To make {counted(cleared, 'more job')} ready: {', '.join(names)}."
    if note := plan.retirement.idle_note:
        yield f"Not run for a year: {counted(len(plan.retirement.idle), 'job')}. {note}"


def plan_summary(plan: Plan) -> dict[Sequence[str], Iterable[Sequence[Cell]]]:
    """Short tables that share a sheet."""
    effort, outlook = plan.effort, plan.readiness
    tables: dict[Sequence[str], Iterable[Sequence[Cell]]] = {
        ("effort", *_HOURS): [
            *[(part, *hours) for part, hours in effort.parts.items()],
            ("total after fix", *effort.total),
            ("saved by fix", *effort.saved_by_fix),
            ("--unsafe would also save", *effort.saved_by_unsafe_fix),
        ],
        ("readiness", *outlook._fields): [(state, *[counts[state] for counts in outlook]) for state in outlook.now],
        ("complexity", "jobs"): list(plan.bands.items()),
        ("assumption", "value", "set_by", "meaning"): [
            (name, str(list(value) if isinstance(value, tuple) else value), "default" if is_default else "you", text)
            for name, value, text, is_default in plan.assumptions
        ],
    }
    if plan.progress:
        counts = plan.progress._asdict().items()
        tables["since the baseline", "count"] = [(k.replace("_", " "), n) for k, n in counts if isinstance(n, int)]
    return tables


def plan_sheets(plan: Plan) -> dict[str, Table]:
    states = list(plan.readiness.now)
    return {
        "Causes": (
            (
                "cause",
                "rules",
                "severity",
                "scope",
                "assets",
                "jobs_held_back",
                "jobs_cleared_so_far",
                *_HOURS,
                "title",
            ),
            (
                (c.name, ", ".join(c.rules), c.severity, c.scope, c.assets, c.jobs, c.cleared, *c.hours, c.title)
                for c in plan.causes
            ),
        ),
        "Waves": (
            ("wave", "jobs", "after", "largest_group", *states, *_HOURS),
            (
                (w.number, len(w.jobs), ", ".join(map(str, w.after)), w.largest_group, *w.readiness.values(), *w.hours)
                for w in plan.waves
            ),
        ),
        "Jobs": (
            (*JobPlan._fields[:6], *_HOURS, "wave", "group"),
            ((*job[:6], *job.hours, job.wave, job.group) for job in plan.jobs.values()),
        ),
        **{
            f"By {grouping}": (
                (grouping, "jobs", *states, *_HOURS, "stewards", "description", "main_obstacle"),
                map(_roll_up, rows),
            )
            for grouping, rows in plan.roll_ups.items()
        },
        "Retirement": (("id", "reason", "detail"), _retirement(plan)),
        "Stage support": (
            StageSupport._fields,
            ((*row[:3], "yes" if row.documented else "no", row.stages, row.assets) for row in plan.stage_support),
        ),
    }


def _roll_up(row: RollUp) -> Sequence[Cell]:
    stewards = ", ".join(row.stewards)
    return row.name, len(row.jobs), *row.readiness.values(), *row.hours, stewards, row.description, row.obstacle


def _retirement(plan: Plan) -> Iterator[Sequence[Cell]]:
    retirement = plan.retirement
    for job, day in retirement.idle:
        yield job, "not run for a year", f"Last run: {day or 'never'}. {retirement.idle_note}"
    for first, *others in retirement.copies:
        yield from ((copy, "copy", f"It has the design of {first}.") for copy in others)
    for asset in retirement.uncalled:
        yield asset, "no caller found", "Something outside the input, such as a scheduler, may still use it."
