"""Decides whether a legacy job can become a flow with nothing lost and nothing guessed, and with which properties."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from dsmigrate.formats.nextgen import mapping
from dsmigrate.formats.nextgen.columns import VARIABLE_LISTS
from dsmigrate.formats.nextgen.connector_tables import CONNECTORS, WITNESSES
from dsmigrate.formats.nextgen.flows import CONTAINER_CALL
from dsmigrate.formats.nextgen.no_effect import has_no_effect
from dsmigrate.formats.nextgen.rejects import CONDITIONS, chosen
from dsmigrate.formats.nextgen.soundness import faults_of
from dsmigrate.formats.nextgen.stage_tables import STAGES
from dsmigrate.formats.nextgen.tables import Row, Unconvertible
from dsmigrate.formats.nextgen.writer import SUBROUTINE_KEYS, Texts
from dsmigrate.model import Job, Link, LinkType, Parameter, ParameterType, Properties, SqlType, Stage
from dsmigrate.model.secrets import MASK, Secret, holds_clear_password, reveal

SHELL_CALLS = ("ExecSH", "ExecSHSilent")
CONNECTION_KEYS = ("Connection/", "DataConnection")
ENGINE_OPTIONS, PROJECT_OPTIONS = "APT/AdvancedRuntimeOptions", "#DSProjectARTOptions#"
OPTION_VARIABLES = {"-nosortinsertion": "$APT_NO_SORT_INSERTION", "-nopartinsertion": "$APT_NO_PART_INSERTION"}
"""IBM's documentation gives each option and its environment variable as two ways to one end."""
_NOT_SWITCHES = ("Usage/TableAction/Generate", "Usage/GenerateSQL")
_LOOKUP_FAILURES = ("LookupFail", "ConditionNotMet")
_ROW_BY_ROW = ("PxCopy", "PxFilter", "PxModify", "PxChecksum")
_CONDITION_CODES = "Common/Reject/RejectErrorConditions/"

Pairs = tuple[tuple[str, str], ...]


def is_encrypted_whole(text: str) -> bool:
    return isinstance(text, Secret) and str(text) == MASK and not holds_clear_password(text)


def _is_switched_off(key: str, texts: Texts, table: mapping.Mapping) -> bool:
    """A connector keeps the settings below a switch that is off. Below `Generate...Statement`, they then apply."""
    while "/" in key:
        key = key.rpartition("/")[0]
        row = table.table.row(key) if texts.get(key) == "0" else None
        if row and row.type == "bool" and not key.startswith(_NOT_SWITCHES) and not key.endswith("FailOnError"):
            return True
    return False


def _is_borne_out(row: Row, text: str, texts: Texts) -> bool:
    meanings = WITNESSES.get(row.legacy, {})
    present = {key for keys in meanings.values() for key in keys if texts.get(f"Usage/{key}", "").strip()}
    return present == meanings.get(row.codes.get(text, "").lstrip("_"))


def _problem(key: str, text: str, row: Row | None) -> str:
    if row and text in row.unverified:
        return (
            f"{key} is {text}, which probably means {row.codes[text].lstrip('_')}, but the export does not confirm it"
        )
    what = f"is {text}, a value" if row and text.isdecimal() else "has a value" if row else "is set, a property"
    return f"{key} {what} with no known NextGen form"


@lru_cache(maxsize=2048)
def sifted(table: mapping.Mapping, pairs: Pairs) -> tuple[Pairs, tuple[str, ...]]:
    """The properties to write, and what is wrong with the others. Cached, since most repeat from job to job."""
    texts, kept, problems = dict(pairs), {}, []
    for key, text in pairs:
        row = table.table.row(key)
        if not text and not key.endswith("]"):
            continue
        if (row.accepts(text) or _is_borne_out(row, text, texts)) if row else table.knows(key):
            if text or key.replace("[0]", "[1]") in texts:
                kept[key] = text
        elif text.strip() and not _is_switched_off(key, texts, table) and (row or not has_no_effect(key, text)):
            problems.append(_problem(key, text, row))
    try:
        for compound in table.compounds:
            compound.write(kept)
    except Unconvertible as error:
        problems.append(f"it {error}")
    return tuple(kept.items()), tuple(problems)


class Review:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.reasons = [gap.text for gap in job.gaps]
        self.added_parameters: list[Parameter] = []
        self._texts: dict[int, Texts] = {}
        self._review_job()
        for stage in job.stages:
            self._review_stage(stage)
        for link in job.links:
            self._review_link(link)
        if not self.reasons:
            self.reasons += faults_of(job)

    def texts_of(self, properties: Properties) -> Texts:
        return self._texts[id(properties)]

    def _keep(self, properties: Properties, where: str, *parts: tuple[mapping.Mapping, Texts]) -> Texts:
        kept = self._texts[id(properties)] = {}
        for table, texts in parts:
            pairs, problems = sifted(table, tuple(texts.items()))
            kept.update(pairs)
            self.reasons += [f"{where}: {problem}" for problem in problems]
        for key, text in kept.items():
            if type(text) is Secret:
                kept[key] = reveal(text)
        return kept

    def _review_job(self) -> None:
        job, texts = self.job, self.job.properties.texts
        calls = {key: reveal(text) for key, text in texts.items() if SUBROUTINE_KEYS.fullmatch(key)}
        own = {key: text for key, text in texts.items() if key not in calls and key != ENGINE_OPTIONS}
        self._keep(job.properties, "the job", (mapping.JOB, own)).update(calls)
        options = set(texts.get(ENGINE_OPTIONS, "").split()) - {PROJECT_OPTIONS}
        if options - OPTION_VARIABLES.keys():
            self.reasons.append(f"the job: {ENGINE_OPTIONS} holds an option with no known NextGen form")
        for option, name in OPTION_VARIABLES.items():
            declared = job.parameter(name)
            if option in options and not declared:
                self.added_parameters.append(Parameter.new(name, ParameterType.STRING, "True"))
            elif option in options and declared and declared.default != "True":
                self.reasons.append(f"the job: the option {option} overrides its parameter {name}")
        for call in job.subroutines:
            if call.name not in SHELL_CALLS:
                self.reasons.append(f"its {call.when}-job subroutine {call.name} is BASIC, which NextGen cannot run")
        if not job.stages:
            self.reasons.append("it has no stages")
        names = Counter((stage.container, stage.name) for stage in job.stages)
        self.reasons += [f"two stages are called {name}" for (_, name), uses in names.items() if uses > 1]

    def _review_stage(self, stage: Stage) -> None:
        where, texts = f"stage {stage.name}", stage.properties.texts
        if texts.get("APT/Constraint", "").strip() and stage.type not in _ROW_BY_ROW:
            self.reasons.append(f"{where}: APT/Constraint ties it to certain nodes, which a flow cannot do")
        typed = (it for it in stage.variables if it.role in VARIABLE_LISTS)
        self.reasons += [
            f"{where}: variable {it.name} has no known SQL type" for it in typed if it.type is SqlType.UNKNOWN
        ]
        if stage.type in CONNECTORS:
            usage = {key: text for key, text in texts.items() if key.startswith("Usage/")}
            rest = {k: text for k, text in texts.items() if k not in usage and not k.startswith(CONNECTION_KEYS)}
            if stage.type == "SnowflakeConnectorPX" and usage.pop("Usage/LimitRows", "0") == "0":
                usage.pop("Usage/LimitRows/Limit", "")  # NextGen has no switch: any limit applies.
            parts = (mapping.of_connector(stage.type), usage), (mapping.of_stage(stage.type), rest)
            self._keep(stage.properties, where, *parts)
            self.reasons += [f"{where}: {problem}" for problem in _reject_problems(stage)]
        elif stage.type in STAGES or stage.type == CONTAINER_CALL:
            kept = self._keep(stage.properties, where, (mapping.of_stage(stage.type), texts))
            if kept.get("BlockSize", "0") != "0":  # Unless told, NextGen chooses the size of a block of keys itself.
                kept.setdefault("BlockSizeSelectedType", "manualSelected")
        else:
            self.reasons.append(f"{where} is a {stage.type}, a type that convert does not write")

    def _review_link(self, link: Link) -> None:
        ends = (
            (link.source, self.job.source(link), mapping.of_output),
            (link.target, self.job.target(link), mapping.of_input),
        )
        for port, stage, table in ends:
            texts = port.properties.texts
            if link.type is not LinkType.REFERENCE:
                texts = {key: text for key, text in texts.items() if key not in _LOOKUP_FAILURES}
            if stage is None or id(stage.properties) in self._texts:
                where = f"stage {port.stage}, link {link.name}"
                self._keep(port.properties, where, (table(stage.type if stage else ""), texts))
        self.reasons += [f"link {link.name}: {problem}" for problem in _column_problems(link)]
        if link.source.properties.flag("ErrorPin") and link.type is not LinkType.REJECT:
            self.reasons.append(f"stage {link.source.stage}, link {link.name}: ErrorPin is set on no reject link")


def _reject_problems(stage: Stage) -> Iterator[str]:
    """The connector runs by the codes in its own settings, and the link has their labels."""
    holders = (stage.properties, *(link.target.properties for link in stage.inputs))
    codes = {text for it in holders for key, text in it.texts.items() if key.startswith(_CONDITION_CODES)}
    for link in (link for link in stage.outputs if link.type is LinkType.REJECT):
        with suppress(Unconvertible):  # The review of the link names an unknown label.
            if codes and len(codes) != len(chosen(stage.type, CONDITIONS, link.source.properties.text(CONDITIONS))):
                yield f"its reject conditions differ from the {CONDITIONS} of link {link.name}"


def _column_problems(link: Link) -> Iterator[str]:
    if len({column.level for column in link.columns} - {0}) > 1:
        yield "its columns are in subrecords, whose NextGen form is not known"
    for column in link.columns:
        if column.occurs or column.type is SqlType.UNKNOWN:
            yield f"column {column.name} {'is a vector' if column.occurs else 'has no known SQL type'}"
        if column.lookup_key.lstrip().startswith("Range("):
            yield f"column {column.name} is a range lookup's key, whose NextGen form is not known"
