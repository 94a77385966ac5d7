"""The commands that judge an estate."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from dsmigrate.cli import arguments as given
from dsmigrate.cli.application import command, finish
from dsmigrate.cli.option_groups import RULES, SETTINGS, with_options
from dsmigrate.cli.streams import destination
from dsmigrate.output.assessment import Format, write_assessment


class FailOn(StrEnum):
    BLOCKER = "blocker"
    ACTION = "action"
    REVIEW = "review"
    ADVICE = "advice"
    NEVER = "never"


@command("exports/", "exports/ --format xlsx -o estate.xlsx", "exports/ --baseline last.json --fail-on action")
@with_options(RULES)
def assess(
    paths: given.Paths,
    format: Annotated[Format | None, Option(case_sensitive=False, help=given.BY_EXTENSION)] = None,
    output: given.OptionalFile = None,
    fail_on: Annotated[
        FailOn, Option(case_sensitive=False, help="Exit 1 if a finding is this severe, or worse.")
    ] = FailOn.BLOCKER,
    baseline: given.Baseline = None,
    glossary: given.Glossary = None,
    runs: given.Runs = None,
    **options: Any,
) -> None:
    """Find what will break, and how ready each job is."""
    from dsmigrate import api
    from dsmigrate.model import Severity
    from dsmigrate.output.wording import problems, unchecked_notes, unused_settings

    format = format or given.format_for(output, Format)
    if format is Format.XLSX and output is None and sys.stdout.isatty():
        raise BadParameter("a workbook needs a file: add -o FILE.xlsx", param_hint="--format")
    threshold = None if fail_on is FailOn.NEVER else Severity(fail_on)
    kept = None if format is Format.JSON else baseline  # A new baseline may take the old one's place.
    with destination(output, [*paths, options["config"], kept, glossary, runs]) as out:
        assessment = api.assess(paths, baseline=baseline, glossary=glossary, runs=runs, **options)
        write_assessment(assessment, format, out, threshold)
    notes = [*unused_settings(assessment), *(unchecked_notes(assessment) if format is Format.CSV else ())]
    finish(problems(assessment), threshold is not None and assessment.fails(threshold), notes)


@command("exports/ -o report.html", "exports/ -o report.html --glossary terms.csv --baseline last.json")
@with_options(RULES)
def report(
    paths: given.Paths,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.html", help="The file to write.")],
    baseline: given.Baseline = None,
    glossary: given.Glossary = None,
    runs: given.Runs = None,
    **options: Any,
) -> None:
    """Write the findings and the plan as one HTML file."""
    from dsmigrate import api
    from dsmigrate.output.assessment_text import write_summary
    from dsmigrate.output.terminal import Page
    from dsmigrate.output.wording import problems, unused_settings

    if str(output) == "-":
        raise BadParameter("the report needs a file, such as report.html", param_hint="-o")
    assessment = api.report(paths, output, baseline=baseline, glossary=glossary, runs=runs, **options)
    with destination(None, ()) as out:
        write_summary(assessment, page := Page(out))
        page.heading(f"Written to {output}")
    finish(problems(assessment), notes=unused_settings(assessment))


@command("DW.DIM_CUSTOMER exports/ --upstream", "NextBatchId exports/ --downstream")
@with_options(SETTINGS)
def lineage(
    name: Annotated[str, Argument(metavar="NAME", help="A job or other asset, a table or a file.")],
    paths: given.Paths,
    upstream: Annotated[bool, Option("--upstream", help="Only what feeds it.")] = False,
    downstream: Annotated[bool, Option("--downstream", help="Only what breaks if it changes.")] = False,
    format: given.TextOrJson = given.Form.TEXT,
    **options: Any,
) -> None:
    """Show what feeds something, and what breaks if it changes."""
    from dsmigrate import api
    from dsmigrate.output.lineage import write_json, write_text
    from dsmigrate.output.wording import problems

    if upstream == downstream:
        traced, assessment = api.lineage(name, paths, **options)
    else:
        traced, assessment = api.lineage(name, paths, "upstream" if upstream else "downstream", **options)
    with destination(None, ()) as out:
        (write_json if format is given.Form.JSON else write_text)(traced, out)
    finish(problems(assessment))


@command("", "engine-path", "migration --format json")
def rules(
    name: Annotated[
        str | None,
        Argument(metavar="RULE", help="A rule to explain, or a set or family.", autocompletion=given.rule_names),
    ] = None,
    format: given.TextOrJson = given.Form.TEXT,
    config: given.Config = None,
    plugins: given.Plugins = None,
) -> None:
    """List the rules, or explain one."""
    from dsmigrate import api
    from dsmigrate.output import rule_pages

    found = api.list_rules(name, config=config, plugins=plugins)
    with destination(None, ()) as out:
        if format is given.Form.JSON:
            rule_pages.write_json(found, out)
        elif len(found) == 1:
            out.write(rule_pages.manual_page(found[0]).encode())
        else:
            rule_pages.write_list(found, out)
