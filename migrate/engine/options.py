"""The keywords that the public calls share, and the run that they describe."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from attrs import evolve

from dsmigrate.engine.catalogue import Catalogue
from dsmigrate.engine.settings import Run, Settings
from dsmigrate.engine.settings_file import DEFAULT_FILE, read_settings
from dsmigrate.engine.workers import Progress
from dsmigrate.formats.paths import PathLike
from dsmigrate.model import DsmigrateError
from dsmigrate.plan.assessment import Assessment
from dsmigrate.plan.baseline import Baseline, read_baseline
from dsmigrate.plan.business import JobRun, Term

Paths = PathLike | Iterable[PathLike]


class ReadOptions(TypedDict, total=False):
    workers: int | None
    encoding: str | None
    progress: Progress | None


class Options(ReadOptions, total=False):
    select: str | Iterable[str] | None
    """Rules, sets, families or `all`. It replaces the settings' selection."""
    ignore: str | Iterable[str] | None
    """It adds to the settings' list."""
    config: PathLike | Settings | None
    """By default `dsmigrate.toml`, if the current folder has one."""
    plugins: Paths | None


class Context(NamedTuple):
    """What users know beside the exports. It is read before the work, so that a fault in it shows at once."""

    baseline: Baseline | None
    glossary: Sequence[Term]
    runs: Sequence[JobRun]

    def apply(self, assessment: Assessment) -> None:
        assessment.glossary, assessment.runs = self.glossary, self.runs
        if self.baseline:
            assessment.compare_with(self.baseline)


def read_context(baseline: PathLike | None, glossary: PathLike | None, runs: PathLike | None) -> Context:
    earlier = read_baseline(Path(baseline)) if baseline else None
    if not (glossary or runs):
        return Context(earlier, (), ())
    from dsmigrate.engine.spreadsheets import read_glossary, read_runs

    return Context(earlier, read_glossary(Path(glossary)) if glossary else (), read_runs(Path(runs)) if runs else ())


def listed(paths: Paths | None) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or ())


def check_options(options: ReadOptions, known: frozenset[str] = ReadOptions.__optional_keys__) -> None:
    if strange := options.keys() - known:
        raise TypeError(f"unexpected keyword argument {min(strange)!r}")
    if (workers := options.get("workers")) is not None and workers < 1:
        raise DsmigrateError("workers: there must be at least one")


def run_of(options: Options, *, unsafe: bool = False, detailed: bool = False) -> Run:
    check_options(options, Options.__optional_keys__)
    plugins = tuple(map(Path, listed(options.get("plugins"))))
    settings = _settings(options.get("config"), plugins)
    select, ignore = _names(options.get("select")), _names(options.get("ignore"))
    settings = evolve(settings, select=select or settings.select, ignore=settings.ignore + ignore)
    return Run(settings, plugins, options.get("workers"), options.get("encoding"), unsafe, detailed)


def _names(given: str | Iterable[str] | None) -> tuple[str, ...]:
    texts = [given] if isinstance(given, str) else given or ()
    return tuple(name for text in texts for name in text.replace(",", " ").split())


def _settings(config: PathLike | Settings | None, plugins: tuple[Path, ...]) -> Settings:
    if isinstance(config, Settings):
        return config
    if config is None and not DEFAULT_FILE.exists():
        return Settings()
    path = Path(config or DEFAULT_FILE)
    settings = read_settings(path)
    try:
        Catalogue(Run(settings, plugins))
    except DsmigrateError as error:
        Catalogue(Run(plugins=plugins))  # A plug-in's fault is not the file's.
        raise DsmigrateError(f"{path}: {error}") from None
    return settings
