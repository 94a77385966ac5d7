"""The public calls. Each mirrors a command, and takes one path or several.

A wrong call raises `DsmigrateError`. An input that cannot be read does not: see the result's `files` and `is_complete`.
What only some calls need is imported within them, to keep the others quick to start.
"""

# Without the quotes, `inspect.signature` would fail on the types that are imported only for type checkers.
# ruff: noqa: UP037

from collections.abc import Iterable
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from dsmigrate.engine.assess import assess as run_assessment
from dsmigrate.engine.catalogue import Catalogue
from dsmigrate.engine.options import (
    Context,
    Options,
    Paths,
    ReadOptions,
    check_options,
    listed,
    read_context,
    run_of,
)
from dsmigrate.engine.reading import Loaded, read_all
from dsmigrate.engine.settings import Run, Settings
from dsmigrate.engine.settings_file import DEFAULT_FILE
from dsmigrate.engine.validation import unknown
from dsmigrate.engine.workers import rare_collections
from dsmigrate.formats.atomic import atomic_file, atomic_folder
from dsmigrate.formats.paths import PathLike
from dsmigrate.model import Asset, DsmigrateError
from dsmigrate.model.catalogue import RuleInfo
from dsmigrate.output.documents import Row
from dsmigrate.output.inspection import asset_row
from dsmigrate.plan.assessment import Assessment

if TYPE_CHECKING:
    from dsmigrate.plan.comparison import Comparison
    from dsmigrate.plan.conversion import Conversion
    from dsmigrate.plan.fix_result import FixResult
    from dsmigrate.plan.lineage import Lineage
    from dsmigrate.plan.routines import Translations

__all__ = ["DsmigrateError", "Options", "ReadOptions", "Settings", "atomic_file", "rare_collections"]


def load(paths: Paths, *, encoding: str | None = None) -> Loaded[Asset]:
    """Read exports into the typed model, all held in memory."""
    return read_all(listed(paths), lambda asset: asset, encoding, workers=1)


def inspect(paths: Paths, asset: str | None = None, **options: Unpack[ReadOptions]) -> Loaded[Row]:
    """What exports hold, as plain data; only the assets of one name or id, if that is given."""
    check_options(options)
    loaded = read_all(listed(paths), partial(_row_or_name, asset), **options, limits_code=True)
    rows = [row for row in loaded.assets if "id" in row]
    if asset and loaded.is_complete and not rows:
        raise unknown("--asset", "asset", asset, {row["name"] for row in loaded.assets})
    return Loaded(loaded.files, rows, loaded.project_defaults)


def _row_or_name(wanted: str | None, asset: Asset) -> Row:
    is_wanted = wanted is None or wanted.casefold() in (asset.name.casefold(), asset.id.casefold())
    return asset_row(asset) if is_wanted else {"name": asset.name}


def list_rules(name: str | None = None, **options: Unpack[Options]) -> list[RuleInfo]:
    """Every rule, or those meant by the name of a rule, a set or a family."""
    catalogue = Catalogue(run_of(options))
    return [catalogue.describe(rule) for rule in sorted(catalogue.named([name or "all"], "rules"))]


def assess(
    paths: Paths,
    *,
    baseline: PathLike | None = None,
    glossary: PathLike | None = None,
    runs: PathLike | None = None,
    **options: Unpack[Options],
) -> Assessment:
    """Run the rules, and work out how ready each asset is."""
    return _assess(paths, options, read_context(baseline, glossary, runs))


def _assess(paths: Paths, options: Options, context: Context | None = None, *, detailed: bool = False) -> Assessment:
    assessment = run_assessment(listed(paths), run_of(options, detailed=detailed), options.get("progress"))
    if context:
        context.apply(assessment)
    return assessment


@rare_collections()
def report(
    paths: Paths,
    output: PathLike,
    *,
    baseline: PathLike | None = None,
    glossary: PathLike | None = None,
    runs: PathLike | None = None,
    **options: Unpack[Options],
) -> Assessment:
    """Assess, and write the HTML report."""
    from dsmigrate.engine.translation import translate_routines
    from dsmigrate.output.report import write_report

    paths, context = listed(paths), read_context(baseline, glossary, runs)
    with atomic_file(output, [*paths, *filter(None, (baseline, glossary, runs))]) as out:
        assessment = _assess(paths, options, context, detailed=True)
        write_report(assessment, out, translations=translate_routines(assessment.estate))
    return assessment


@rare_collections()
def fix(
    paths: Paths,
    output: PathLike | None = None,
    *,
    unsafe: bool = False,
    dry_run: bool = False,
    glossary: PathLike | None = None,
    runs: PathLike | None = None,
    **options: Unpack[Options],
) -> "FixResult":
    """Write corrected exports, the report, `changes.json` and the import kit in a folder. A dry run writes nothing."""
    from dsmigrate.engine import fixing
    from dsmigrate.engine.splitting import split_exports
    from dsmigrate.engine.translation import translate_routines
    from dsmigrate.output import changes
    from dsmigrate.output.kit import KIT, kit_files, secret_files
    from dsmigrate.output.report import write_report

    paths, run, context = listed(paths), run_of(options, unsafe=unsafe), read_context(None, glossary, runs)
    if dry_run:
        return fixing.fix(paths, run, None, options.get("progress"))
    if output is None:
        raise DsmigrateError("name a folder to write in with -o, or ask for a dry run")
    with atomic_folder(output, paths) as folder:
        result = fixing.fix(paths, run, folder, options.get("progress"))
        context.apply(result.before)
        translations = translate_routines(result.after.estate)
        splits = split_exports(result, folder, run.settings.fix.isx_limit_mb)
        _write(folder / KIT, kit_files(result, translations, splits))
        result.kit_secrets = secret_files(result, translations, splits)
        with (folder / "changes.json").open("wb") as out:
            changes.write_json(result, out)
        with (folder / "report.html").open("wb") as out:
            write_report(result.before, out, translations=translations, fixes=result)
    result.destination = Path(output)
    return result


def diff(old: Paths, new: Paths, **options: Unpack[ReadOptions]) -> "Comparison":
    """Compare the designs in two exports, whatever their formats."""
    from dsmigrate.engine.comparing import compare

    check_options(options)
    return compare(old, new, **options)


@rare_collections()
def lineage(
    name: str, paths: Paths, direction: Literal["upstream", "downstream", "both"] = "both", **options: Unpack[Options]
) -> "tuple[Lineage, Assessment]":
    """What feeds an asset, table or file, and what breaks if it changes. The assessment tells what was read."""
    from dsmigrate.plan.lineage import lineage as trace

    if direction not in (directions := ("upstream", "downstream", "both")):
        raise unknown("direction", "direction", direction, directions)
    assessment = _assess(paths, options | {"select": "migration"})
    return trace(assessment, name, direction), assessment


def routines(paths: Paths, output: PathLike, **options: Unpack[Options]) -> "tuple[Translations, Assessment]":
    """Translate BASIC routines into scripts, in a folder. The assessment tells what was read."""
    from dsmigrate.engine.translation import translate_routines
    from dsmigrate.output.routines import routine_files

    with atomic_folder(output, paths := listed(paths)) as folder:
        assessment = _assess(paths, options | {"select": "migration"})
        translations = translate_routines(assessment.estate)
        _write(folder, routine_files(translations))
    return translations, assessment


def convert(paths: Paths, output: PathLike, *, unsafe: bool = False, **options: Unpack[Options]) -> "Conversion":
    """Write parallel jobs as a NextGen export, with a report beside it."""
    from dsmigrate.engine.convert import convert as run_conversion
    from dsmigrate.output.report import write_conversion_report

    with atomic_file(conversion_report(output), paths := listed(paths)) as out:
        conversion = run_conversion(paths, run_of(options, unsafe=unsafe), output, options.get("progress"))
        write_conversion_report(conversion, out)
    return conversion


def conversion_report(output: PathLike) -> Path:
    return Path(output).with_suffix(".report.html")


def init(paths: Paths = (), output: PathLike = DEFAULT_FILE, **options: Unpack[ReadOptions]) -> Assessment | None:
    """Write a settings file that lists the directories and connections found. One that exists is never replaced."""
    from dsmigrate.output.settings_template import settings_template

    check_options(options)
    if Path(output).is_file():
        raise DsmigrateError(f"{output}: it exists already; name another file with -o, or move it away")
    run = Run(workers=options.get("workers"), encoding=options.get("encoding"))
    assessment = run_assessment(paths, run, options.get("progress")) if (paths := listed(paths)) else None
    if assessment is None or assessment.assets:
        with atomic_file(output) as out:
            out.write(settings_template(assessment).encode())
    return assessment


def demo(output: PathLike = "dsmigrate-demo") -> "FixResult":
    """Copy the sample estate into a folder, and assess, fix and report on it there."""
    from dsmigrate.output import assessment_json

    sample = Path(__file__).with_name("sample")
    with atomic_folder(output) as folder, chdir(folder):  # So that the outputs name the copies, by short paths.
        _write(folder, ((f"sample/{file.name}", file.read_bytes()) for file in sample.iterdir()))
        exports = [f"sample/{name}" for name in ("master_data.dsx", "sales.isx", "DSParams")]
        result = fix(
            exports, folder, glossary="sample/glossary.csv", runs="sample/runs.csv", config="sample/dsmigrate.toml"
        )
        with (folder / "assessment.json").open("wb") as out:
            assessment_json.write(result.before, out)
    result.destination = Path(output)
    return result


def _write(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
