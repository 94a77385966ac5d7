"""The arguments and options that commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Form(StrEnum):
    TEXT = "text"
    JSON = "json"


def format_for[Chosen: StrEnum](output: Path | None, formats: type[Chosen]) -> Chosen:
    """Text in a file called `estate.xlsx` would be of no use to anyone."""
    extension = output.suffix[1:].lower() if output else ""
    name = "junit" if extension == "xml" else extension
    return formats(name if name in list(formats) else "text")


def rule_names(incomplete: str) -> list[str]:
    """For the shell to complete the last name in a list."""
    from dsmigrate import api

    earlier, comma, _ = incomplete.rpartition(",")
    rules = api.list_rules(config=api.Settings())
    names = {"all", *(name for rule in rules for name in (rule.name, rule.set, rule.family))}
    return [earlier + comma + name for name in sorted(names)]


Paths = Annotated[
    list[str],
    Argument(metavar="PATH", help="Exports: files, folders, wildcards, .gz, or zips of exports.", show_default=False),
]
TextOrJson = Annotated[Form, Option("--format", case_sensitive=False, help="The form of the output.")]
BY_EXTENSION = "The form of the output. [default: by the extension of -o, or text]"
OptionalFile = Annotated[
    Path | None, Option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
]
Folder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write in.")]
Select = Annotated[
    list[str] | None,
    Option(
        metavar="NAMES",
        help="Rules, sets or families, with commas between, or all. [default: migration,quality]",
        autocompletion=rule_names,
    ),
]
Ignore = Annotated[
    list[str] | None, Option(metavar="NAMES", help="Rules, sets or families to leave out.", autocompletion=rule_names)
]
Config = Annotated[Path | None, Option(metavar="FILE", help="The settings. [default: dsmigrate.toml, if it exists]")]
Plugins = Annotated[list[Path] | None, Option(metavar="DIR", help="A folder of your own rules and fixers.")]
Workers = Annotated[int | None, Option(min=1, metavar="N", help="How many processes to use. [default: one a core]")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of DSX, XML and DSParams files, if they misstate it.")
]
Baseline = Annotated[
    Path | None, Option(metavar="FILE", help="An earlier `assess --format json`, to tell new findings from known ones.")
]
Glossary = Annotated[
    Path | None, Option(metavar="FILE", help="A CSV of business term, description, steward and asset pattern.")
]
Runs = Annotated[Path | None, Option(metavar="FILE", help="A CSV of job, last run and scheduler predecessor.")]
Unsafe = Annotated[bool, Option("--unsafe", help="Also apply fixes that may change behaviour or affect callers.")]
