"""The commands that write corrected exports, scripts, flows and settings."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dsmigrate.cli import arguments as given
from dsmigrate.cli.application import command, finish
from dsmigrate.cli.option_groups import READING, RULES, SETTINGS, with_options
from dsmigrate.cli.streams import destination


@command("exports/ -o fixed", "exports/ --unsafe --dry-run", "jobs.isx -o fixed --select hard-coded-path")
@with_options(RULES)
def fix(
    paths: given.Paths,
    output: Annotated[Path | None, Option("-o", "--output", metavar="DIR", help="The folder to write in.")] = None,
    unsafe: given.Unsafe = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the changes, and write nothing.")] = False,
    glossary: given.Glossary = None,
    runs: given.Runs = None,
    **options: Any,
) -> None:
    """Write corrected exports, a report and the import kit.

    Without --select, only the fixers of the migration set run.
    """
    from dsmigrate import api
    from dsmigrate.output import changes
    from dsmigrate.output.wording import problems, unused_settings

    result = api.fix(paths, output, unsafe=unsafe, dry_run=dry_run, glossary=glossary, runs=runs, **options)
    with destination(None, ()) as out:
        changes.write_text(result, out)
    finish(problems(result.before), notes=unused_settings(result.before))


@command("exports/ -o scripts")
@with_options(SETTINGS)
def routines(paths: given.Paths, output: given.Folder, **options: Any) -> None:
    """Translate BASIC routines into scripts that NextGen can run."""
    from dsmigrate import api
    from dsmigrate.output.outcomes import write_translations
    from dsmigrate.output.wording import problems

    translations, assessment = api.routines(paths, output, **options)
    with destination(None, ()) as out:
        write_translations(translations, output, out)
    finish(problems(assessment), found=bool(translations.declined))


@command("jobs.dsx -o project.zip")
@with_options(RULES)
def convert(
    paths: given.Paths,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.zip", help="The export to write.")],
    unsafe: given.Unsafe = False,
    **options: Any,
) -> None:
    """Write parallel jobs as a NextGen export."""
    from dsmigrate import api
    from dsmigrate.output.outcomes import conversion_problems, write_conversion

    conversion = api.convert(paths, output, unsafe=unsafe, **options)
    with destination(None, ()) as out:
        write_conversion(conversion, api.conversion_report(output), out)
    finish(conversion_problems(conversion), found=bool(conversion.declined))


@command("", "exports/")
@with_options(READING)
def init(
    paths: Annotated[list[str] | None, Argument(metavar="PATH", help="Exports to look through.")] = None,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")] = Path(
        "dsmigrate.toml"
    ),
    **options: Any,
) -> None:
    """Write a dsmigrate.toml to fill in.

    It lists the directories and connections found in the exports.
    """
    from dsmigrate import api
    from dsmigrate.output.terminal import Page
    from dsmigrate.output.wording import problems

    assessment = api.init(paths or (), output, **options)
    if assessment is None or assessment.assets:
        with destination(None, ()) as out:
            Page(out).line(f"Written to {output}. Fill in what you know, then run dsmigrate fix.")
    finish(problems(assessment) if assessment else ())


@command("", "-o try-it")
def demo(output: given.Folder = Path("dsmigrate-demo")) -> None:
    """Assess, fix and report on a sample estate."""
    from dsmigrate import api
    from dsmigrate.output import changes
    from dsmigrate.output.assessment_text import write_summary
    from dsmigrate.output.terminal import Page
    from dsmigrate.output.wording import problems

    result = api.demo(output)
    with destination(None, ()) as out:
        write_summary(result.before, page := Page(out))
        page.line()
        changes.write_text(result, out)
        page.heading(f"Open {output / 'report.html'} in a browser. The sample itself is in {output / 'sample'}.")
    finish(problems(result.before))
