"""The commands that show what exports hold."""

from typing import Annotated, Any

from typer import Argument, Option

from dsmigrate.cli import arguments as given
from dsmigrate.cli.application import command, finish
from dsmigrate.cli.option_groups import READING, with_options
from dsmigrate.cli.streams import destination


@command("exports/", "exports/ --asset FactSales", "jobs.isx --format json -o jobs.json")
@with_options(READING)
def inspect(
    paths: given.Paths,
    asset: Annotated[str | None, Option(metavar="NAME", help="Show this asset alone, in full.")] = None,
    format: Annotated[given.Form | None, Option(case_sensitive=False, help=given.BY_EXTENSION)] = None,
    output: given.OptionalFile = None,
    **options: Any,
) -> None:
    """List the assets in exports, or show one."""
    from dsmigrate import api
    from dsmigrate.output import inspection
    from dsmigrate.output.documents import file_rows, write_document
    from dsmigrate.output.wording import file_problems

    with destination(output, paths) as out:
        loaded = api.inspect(paths, asset, **options)
        if (format or given.format_for(output, given.Form)) is given.Form.JSON:
            write_document({"files": file_rows(loaded.files), "assets": iter(loaded)}, out)
        else:
            (inspection.write_details if asset else inspection.write_listing)(loaded, out)
    finish(file_problems(loaded.files, bool(loaded.assets)))


@command("exports/ fixed/exports/", "march.dsx april.isx --format json")
@with_options(READING)
def diff(
    old: Annotated[str, Argument(metavar="OLD", help="An export, or a folder of them.")],
    new: Annotated[str, Argument(metavar="NEW", help="Another, in any format.")],
    format: given.TextOrJson = given.Form.TEXT,
    **options: Any,
) -> None:
    """Show how the designs in two exports differ."""
    from dsmigrate import api
    from dsmigrate.output import differences

    comparison = api.diff(old, new, **options)
    with destination(None, ()) as out:
        (differences.write_json if format is given.Form.JSON else differences.write_text)(comparison, out)
    finish(differences.problems(comparison), found=comparison.has_differences)
