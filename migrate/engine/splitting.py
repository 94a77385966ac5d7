"""Makes every written ISX importable: one over the limit is split, and one inside another archive is taken out."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from dsmigrate.analysis.estate import Estate
from dsmigrate.analysis.metrics import stage_types, tables_loaded
from dsmigrate.analysis.summary import Summary
from dsmigrate.formats import open_inputs
from dsmigrate.formats.isx.splitting import Splitter
from dsmigrate.formats.isx_layout import KINDS
from dsmigrate.model import JOBS, Kind, ReadError
from dsmigrate.model.changes import EditError
from dsmigrate.plan.dependencies import dependencies
from dsmigrate.plan.fix_result import FixResult
from dsmigrate.plan.kit.routes import written_inputs
from dsmigrate.plan.kit.splits import KIT, Split, share_out

FOLDER = "parts"
MEGABYTE = 1_000_000


def split_exports(result: FixResult, folder: Path, limit_mb: float) -> list[Split]:
    """`folder` holds the exports that `fix` wrote. The parts go into the kit there; the exports stay whole."""
    limit, splits = int(limit_mb * MEGABYTE), list[Split]()
    holders = dict.fromkeys(written for file, written in written_inputs(result) if file.format == "isx")
    for written in holders:
        with open_inputs([folder / written.path]) as (opened,):
            for leaf in opened.leaves():
                if not leaf.source or leaf.source.format != "isx":
                    continue
                is_wrapped, fits = bool(opened.wrappers), leaf.source.path.stat().st_size <= limit
                if fits and not is_wrapped:
                    continue
                name = written.input + leaf.name.removeprefix(opened.name)
                stem = re.sub(r"[^\w-]+", "_", leaf.relative.name.partition(".")[0], flags=re.ASCII)[:60]
                prefix = f"{FOLDER}/{len(splits) + 1:02}-{stem}"
                (folder / KIT / FOLDER).mkdir(parents=True, exist_ok=True)
                if fits:
                    shutil.copyfile(leaf.source.path, folder / KIT / f"{prefix}.isx")
                    splits.append(Split(name, (f"{prefix}.isx",)))
                else:
                    splits.append(_split(leaf.source.path, name, result.after.estate, limit, folder / KIT, prefix))
    return splits


def _split(path: Path, name: str, estate: Estate, limit: int, kit: Path, prefix: str) -> Split:
    try:
        splitter = Splitter(path)
    except ValueError, ReadError, EditError:
        return Split(name, ())
    needs = {user: used & splitter.sizes.keys() for user, used in _needs(name, estate).items()}
    sharing = share_out(splitter.sizes, needs, _is_job, limit - splitter.empty_size)
    parts = [f"{prefix}-part{number:02}.isx" for number in range(1, len(sharing.parts) + 1)]
    for part, assets in zip(parts, sharing.parts, strict=True):
        with (kit / part).open("wb") as out:
            splitter.write(assets, out)
    oversized = [part for part in parts if (kit / part).stat().st_size > limit]
    return Split(name, tuple(parts), tuple(sharing.leaning), tuple(oversized))


def _is_job(member: str) -> bool:
    return KINDS.get(PurePosixPath(member).suffix) in JOBS


def _needs(file: str, estate: Estate) -> dict[str, set[str]]:
    """By member: the members that it uses."""
    members = {
        asset: {place.member for place in estate.locations(asset) if place.file == file and place.member}
        for asset in estate.assets
    }
    needs: defaultdict[str, set[str]] = defaultdict(set)
    for user, used in _uses([asset for asset in estate.assets if members[asset]], estate):
        for member in members[user]:
            needs[member] |= members[used]
    return needs


def _uses(assets: list[Summary], estate: Estate) -> Iterator[tuple[Summary, Summary]]:
    yield from ((dependency.user, used) for dependency in dependencies(estate) for used in dependency.used)
    definitions = defaultdict(list)
    for asset in assets:
        if asset.kind in (Kind.TABLE_DEFINITION, Kind.STAGE_TYPE):
            definitions[asset.project, asset.name].append(asset)
    for user in assets if definitions else ():
        for name in (*tables_loaded.of(user), *[name for name, _ in stage_types.of(user)]):
            yield from ((user, used) for used in definitions.get((user.project, name), ()))
