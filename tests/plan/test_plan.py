import io
import json
from collections import Counter
from datetime import date
from importlib.resources import files

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsmigrate import api
from dsmigrate.model import DsmigrateError
from dsmigrate.output import assessment_json, assessment_text, workbook
from dsmigrate.plan.business import JobRun, Term
from dsmigrate.plan.dependencies import dependencies
from dsmigrate.plan.effort import added
from dsmigrate.plan.lineage import lineage
from dsmigrate.plan.ordering import in_order
from dsmigrate.plan.plan import plan_of
from support import builder as b
from support.plans import caller, mover, names


def written(writer, assessment):
    writer.write(assessment, out := io.BytesIO())
    return out.getvalue()


def test_readiness_is_inherited_through_dsjob(assess):
    starters = [b.sequence(p, b.command("c", f"dsjob -run {p} Old")) for p in ("P", "Elsewhere")]
    found = assess(b.server_job("Old", b.server_seq_file("a", "a") >> b.server_seq_file("b", "b")), *starters)
    assert {a.name: a.held_back_by for a in found.assets} == {"Old": None, "P": "P/server_job/Old", "Elsewhere": None}


ATTACHES = "h = DSAttachJob({}, DSJ.ERRFATAL)"
RUN = b.routine("Run", ATTACHES.format("Name"), ("Mode", "Name"))
OLD = b.server_job("Old", b.server_seq_file("a", "a") >> b.server_seq_file("b", "b"))


def runs(name, routine="Run", **more):
    return b.sequence("Caller", b.routine_activity("rt", routine, {"Mode": '"Other"', "Name": name}), **more)


def run(body):
    return b.routine("Run", body, ("Mode", "Name"))


def started(assessment):
    found = dependencies(assessment.estate)
    return [job.name for job in found if job.user.name == "Caller" and job.target == "job"]


@pytest.mark.parametrize(
    "assets",
    [
        [runs('"Old"'), RUN],
        [runs('"Old." : Time()'), RUN],
        [runs("Which", parameters=["Which = Old"]), RUN],
        [runs('"ld"'), run(ATTACHES.format('"O" : Name : "." : Date()'))],
        [runs('"Old"'), run("Job = Trim(Name)\n" + ATTACHES.format("Job"))],
        [
            runs('"Old"', "Outer"),
            b.routine("Outer", "Call DSU.Run(1, Name)\nCall DSU.Outer(1, Name)", ("Mode", "Name")),
            RUN,
        ],
        [b.server_job("Caller", control_code='Deffun Run(A, B) Calling "DSU.Run"\nx = Run(1, "Old")'), RUN],
        [b.server_job("Caller", before=("Start", "Old")), b.subroutine("Start", ATTACHES.format("InputArg"))],
    ],
)
def test_a_job_named_in_a_routines_argument_is_linked_to_the_caller(assess, assets):
    found = assess(OLD, *assets)
    assert started(found) == ["Old"]
    assert {asset.name: asset.readiness for asset in found.assets}["Caller"] == "blocked"
    jobs = plan_of(found).jobs
    assert all(job.group >= jobs["P/server_job/Old"].group for job in jobs.values())


@pytest.mark.parametrize(
    "assets",
    [
        [runs("Field(Date(), 1, 1)"), RUN],
        [runs('"Old"'), run(ATTACHES.format("Name : Date()"))],
        [runs('"Old"'), run("Name = Date()\n" + ATTACHES.format("Name"))],
        [runs('"Old"'), run("Ans = Name")],
    ],
)
def test_an_argument_that_does_not_settle_the_job_links_nothing(assess, assets):
    assert started(assess(OLD, *assets)) == []


def test_a_job_that_a_routine_is_given_can_be_missing(assess):
    assert "rt uses the job Gone, which is not in the input" in [
        f.message for f in assess(runs('"Gone"'), RUN).findings
    ]


def test_waivers_that_match_nothing_are_named(assess):
    pairs = [("migration", "A"), ("missing-dependency", "*"), ("missing-dependency", "Typo"), ("stage-naming", "*")]
    waivers = "".join(f'[[waivers]]\nrule = "{rule}"\nasset = "{asset}"\nreason = "Done"\n' for rule, asset in pairs)
    found = assess(caller("A", "Gone"), settings=waivers)
    unused = json.loads(written(assessment_json, found))["unused_waivers"]
    assert unused == [{"rule": "missing-dependency", "asset": "Typo", "reason": "Done"}]
    assert b"1 waiver matched nothing: missing-dependency on Typo." in written(assessment_text, found)


def test_causes_are_ranked_by_the_jobs_that_they_clear(assess):
    both = [caller(f"Both{n}", "Wide", "Other") for n in range(3)]
    plan = plan_of(assess(caller("A", "Alone"), caller("Top", "A"), *both))
    assert [(cause.name, cause.jobs, cause.cleared, cause.hours) for cause in plan.causes] == [
        ("missing job Alone", 2, 2, (0.5, 2)),
        ("missing job Other", 3, 2, (0.5, 2)),
        ("missing job Wide", 3, 5, (0.5, 2)),
    ]


def test_a_job_in_doubt_is_never_cleared(assess):
    unsure = b.job("Unsure", b.row_generator("g") >> b.transformer("t", variables={"v": "1 +* ("}) >> b.peek("p"))
    plan = plan_of(assess(unsure, caller("Seq", "Unsure", "Gone")))
    assert [(cause.jobs, cause.cleared) for cause in plan.causes] == [(1, 0)]


def test_settings_replace_the_weights(assess):
    weights = "[plan]\nsimple_hours = [1, 2]\naction_hours = [10, 20]\nreview_hours = [0, 0]"
    plan = plan_of(assess(caller("A", "Gone"), caller("B", "Gone"), settings=weights))
    assert plan.effort.total == (12, 24)
    assert [job.hours for job in plan.jobs.values()] == [(6, 12), (6, 12)]


@pytest.mark.parametrize("line", ["simple_hours = [2, 1]", "setup_hours = [1, nan]", "band_points = [3]", "waves = -1"])
def test_bad_weights_are_refused(assess, line):
    with pytest.raises(DsmigrateError, match=f"dsmigrate.toml: plan.*{line.split()[0]} must be"):
        assess(mover("J", "a", "b"), settings=f"[plan]\n{line}")


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=12),
    st.lists(st.sets(st.integers(0, 11), min_size=1, max_size=3), max_size=3),
)
def test_no_wave_comes_before_one_that_it_depends_on(tmp_path_factory, flows, calls):
    folder = tmp_path_factory.mktemp("waves")
    (folder / "s.toml").write_text("[plan]\nwaves = 6")
    jobs = [mover(f"J{n}", *flow) for n, flow in enumerate(flows)]
    sequences = [caller(f"S{n}", *[f"J{job}" for job in called]) for n, called in enumerate(calls)]
    plan = plan_of(api.assess(b.write(folder, "dsx", *jobs, *sequences), config=folder / "s.toml"))
    wave = {name: each.number for each in plan.waves for name in names(each.jobs)}
    pairs = [(f"J{m}", f"J{n}") for m, one in enumerate(flows) for n, other in enumerate(flows) if one[1] == other[0]]
    pairs += [(f"J{job}", f"S{n}") for n, called in enumerate(calls) for job in called if job < len(flows)]
    assert len(wave) == len(jobs) + len(sequences)
    needs = {}
    for each in plan.waves:
        needs[each.number] = {each.number}.union(*[needs[earlier] for earlier in each.after])
    assert all(wave[first] <= wave[then] and wave[first] in needs[wave[then]] for first, then in pairs)


def test_waves_are_balanced_and_keep_a_sequence_with_its_jobs(assess):
    jobs = [mover(f"J{n}", f"in{n}", f"out{n}") for n in range(8)]
    plan = plan_of(assess(*jobs, caller("Seq", "J0", "J7"), settings="[plan]\nwaves = 3"))
    assert [len(wave.jobs) for wave in plan.waves] == [3, 3, 3]
    assert ["J0", "J7", "Seq"] in [names(wave.jobs) for wave in plan.waves]


def test_deep_chains_and_cycles_are_ordered():
    chain = [(n + 1, n) for n in range(9_999)]
    assert in_order(10_000, chain).groups == [[n] for n in reversed(range(10_000))]
    assert len(in_order(10_000, [*chain, (0, 9_999)]).groups) == 1


def test_the_scheduler_orders_waves_through_steps_that_are_no_jobs(assess):
    found = assess(mover("A", 1, 2), mover("B", 3, 4), settings="[plan]\nwaves = 2")
    found.runs = [JobRun("a", None, ("ftp",)), JobRun("ftp", None, ("B",))]
    assert [names(wave.jobs) for wave in plan_of(found).waves] == [["B"], ["A"]]
    assert plan_of(found).retirement.unmatched_runs == ["ftp"]


def test_copies_are_found_whatever_their_names(assess):
    def design(name, step):
        flow = b.row_generator(f"g{name}") >> f"l{name}" >> b.transformer(f"t{name}")
        return b.job(name, flow >> b.link(f"o{name}", f"A integer = l{name}.A + {step}") >> b.peek(f"p{name}"))

    copies = plan_of(assess(design("One", 1), design("Two", 1), design("Other", 2))).retirement.copies
    assert list(map(names, copies)) == [["One", "Two"]]


def test_a_year_counts_back_from_the_latest_run_and_the_outputs_say_so(assess):
    found = assess(*[mover(name, name, "x") for name in ("Inside", "Edge", "Twice", "Never", "Blank", "Absent")])
    found.runs = [
        JobRun("NotExported", date(2016, 2, 29)),
        JobRun("Inside", date(2015, 3, 1)),
        JobRun("Edge", date(2015, 2, 28)),
        JobRun("Twice.invocation", date(2016, 1, 1)),
        JobRun("Twice", date(2001, 1, 1)),
        JobRun("Never", None, never_ran=True),
        JobRun("Blank", None),
    ]
    retirement = plan_of(found).retirement
    assert names(idle.id for idle in retirement.idle) == ["Edge", "Never"]
    assert names(retirement.uncalled) == ["Absent", "Blank", "Edge", "Never"]
    note = "The year counts back from 2016-02-29, the latest run in the runs file."
    assert f"Not run for a year: 2 jobs. {note}" in written(assessment_text, found).decode()
    assert json.loads(written(assessment_json, found))["plan"]["retirement"]["idle_note"] == note
    assert note in openpyxl.load_workbook(io.BytesIO(written(workbook, found)))["Retirement"]["C2"].value


def test_roll_ups_follow_the_glossary(assess):
    found = assess(mover("LoadSales", 1, 2), mover("Tax", 3, 4, category="\\Jobs\\Finance"), mover("Odd", 5, 6))
    found.glossary = [Term("Sales", "", "Ann", ("*SALES",)), Term("Money", "", "Ann", ("Jobs\\Finance", "Load*"))]
    rows = {row.name: names(row.jobs) for rows in plan_of(found).roll_ups.values() for row in rows}
    assert rows == {
        "Money": ["LoadSales", "Tax"],
        "Sales": ["LoadSales"],
        "(no business area)": ["Odd"],
        "Ann": ["LoadSales", "Tax"],
        "(no steward)": ["Odd"],
    }


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("Jobs/Finance", ["Deep", "Tax"]),
        ("finance/*", ["Deep", "Tax"]),
        ("Finance", ["Deep", "Tax"]),
        ("\\Jobs\\Finance\\VAT\\", ["Deep"]),
        ("Tax", ["Tax"]),
        ("P/Odd", ["Odd"]),
        ("ledger.ds", ["Odd", "Tax"]),
        ("Fin", []),
    ],
)
def test_a_pattern_means_assets_or_else_a_folder_or_else_data(assess, pattern, expected):
    found = assess(
        mover("Tax", 1, "ledger", category="\\Jobs\\Finance"),
        mover("Deep", 2, 3, category="\\Jobs\\Finance\\VAT"),
        mover("Odd", "ledger", 4, category="\\Jobs\\Tax"),
    )
    found.glossary = [Term("Area", "", "", (pattern,))]
    assert names(plan_of(found).roll_ups["area"][0].jobs) == expected


def test_an_area_names_its_gravest_obstacle_even_in_what_it_calls(assess):
    found = assess(b.server_job("Old"), caller("A1", "Old", "Gone"), caller("A2", "Gone"), caller("B", "Gone"))
    found.glossary = [Term("A", "", "", ("A?",)), Term("B", "", "", ("B",))]
    assert [area.obstacle for area in plan_of(found).roll_ups["area"][:2]] == [
        "unsupported-job-type",
        "missing job Gone",
    ]


def test_the_hours_of_a_server_job_as_a_cause_are_those_of_rebuilding_it(assess):
    plan = plan_of(assess(b.server_job("Old", b.server_seq_file("a", "a") >> b.server_seq_file("b", "b"))))
    cause = next(cause for cause in plan.causes if cause.name == "unsupported-job-type")
    assert cause.hours == plan.effort.parts["rebuilding"] == (4 + 2 * 0.5, 16 + 2 * 1.5)


def test_a_connection_is_called_by_product_and_server_and_found_by_its_key(assess):
    logins = {"A": ("DWH", "etl"), "B": ("DWH", "audit"), "C": ("ERP", "etl")}
    jobs = [
        b.job(n, b.row_generator("g") >> b.oracle("t", table="T", server=s, user=u)) for n, (s, u) in logins.items()
    ]
    found = assess(*jobs)
    assert {cause.title for cause in plan_of(found).causes} == {
        f"connection to Oracle {place}" for place in ("DWH as etl", "DWH as audit", "ERP")
    }
    assert [match.node.name for match in lineage(found, "oracle_erp_etl").matches] == ["Oracle ERP"]


def test_progress_since_a_baseline(assess, here):
    (here / "old.json").write_bytes(written(assessment_json, assess(caller("Seq", "J"), mover("Old", 1, 2))))
    progress = plan_of(assess(caller("Seq", "J"), mover("J", 1, 2), baseline=here / "old.json")).progress
    earlier = Counter(names(finding["asset"] for finding in json.loads((here / "old.json").read_bytes())["findings"]))
    assert (progress.improved, progress.worsened, progress.added, progress.removed) == (1, 0, 1, 1)
    assert (progress.findings_resolved, progress.findings_removed) == (1, earlier["Old"]) != (1, 0)


def test_totals_agree_among_outputs():
    found = api.assess(files("dsmigrate") / "sample")
    plan, document = plan_of(found), json.loads(written(assessment_json, found))
    total = plan.effort.total
    assert document["plan"]["readiness"]["now"] == document["totals"]["job_readiness"]
    assert document["plan"]["effort"]["total"] == total._asdict()
    assert (
        f"Effort: {int(total.low + 0.5)} to {int(total.high + 0.5)} hours" in written(assessment_text, found).decode()
    )
    sheet = openpyxl.load_workbook(io.BytesIO(written(workbook, found)))["Plan"]
    assert ("total after fix", *total) in [row[:3] for row in sheet.values]
    assert plan.readiness.after_fix["fixable"] == 0 < plan.readiness.now["fixable"]
    assert plan.effort.saved_by_fix.low > 0


def test_the_corpus_has_a_plan_that_adds_up_in_any_file_order(corpus):
    folders = sorted([*(corpus / "legacy").iterdir(), *(corpus / "nextgen").iterdir()])
    plan = plan_of(api.assess(folders))
    assert plan == plan_of(api.assess(folders[::-1]))
    assert sorted(job for wave in plan.waves for job in wave.jobs) == sorted(plan.jobs)
    for rows in (plan.waves, plan.roll_ups["project"]):
        assert added(row.hours for row in rows) == pytest.approx(plan.effort.total, abs=0.5)


def test_designs_that_differ_in_a_column_are_no_copies(assess):
    columns = {"Plain": "A integer", "Null": "A integer null", "Key": "A integer key"}
    jobs = [b.job(name, b.row_generator("g") >> b.link("l", spec) >> b.peek("p")) for name, spec in columns.items()]
    assert plan_of(assess(*jobs)).retirement.copies == []
