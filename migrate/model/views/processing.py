"""Stages that sort, join, group and route rows."""

from collections import defaultdict

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import Link
from dsmigrate.model.partitioning import SortKey
from dsmigrate.model.places import Value
from dsmigrate.model.stages import Stage

DEFAULT_DEBUG_ROWS = "10"
ADDRESS_FIELDS = frozenset(
    """organization building subbuilding pobox housenumber street dependentstreet locality dependentlocality
    doubledependentlocality subadministrativearea superadministrativearea city state province postalcode country
    latitude longitude""".split()
) | {f"addressline{number}" for number in range(1, 9)}


class MappingStage(Stage):
    """It reads only the columns that its settings name, and maps input columns to its outputs."""

    @property
    def is_sequential(self) -> bool:
        return self.properties.text("APT/Execmode") == "seq"

    @property
    def mode(self) -> str:
        """What a naming standard tells apart within one stage type."""
        return ""


class KeyedStage(MappingStage, types=["PxChangeCapture", "PxChangeApply", "PxCompare", "PxDifference"]):
    @cached_property
    def keys(self) -> tuple[SortKey, ...]:
        text = self.properties.text
        return tuple(
            SortKey(
                text(key),
                descending=text(rf"{key}/asc\desc") == "desc",
                case_sensitive=text(rf"{key}/ci\cs") != "ci",
                nulls_last=text(f"{key}/nulls") == "last",
            )
            for key in self.properties.repeats("key")
        )

    @cached_property
    def key_names(self) -> tuple[str, ...]:
        return tuple(map(self.properties.text, self.properties.repeats("key")))


class Join(KeyedStage, types=["PxJoin"]):
    @property
    def mode(self) -> str:
        """`inner`, `left`, `right` or `full`."""
        return self.properties.text("operator", "inner").removesuffix("join").removesuffix("outer")

    @property
    def optional_inputs(self) -> tuple[Link, ...]:
        """Those that need not have a matching row."""
        return {"left": self.inputs[1:], "right": self.inputs[:-1], "full": self.inputs}.get(self.mode, ())


class Merge(KeyedStage, types=["PxMerge"]):
    pass


class Sort(KeyedStage, types=["PxSort"]):
    @property
    def is_unique(self) -> bool:
        return self.properties.flag("unique")

    @property
    def mode(self) -> str:
        return "unique" if self.is_unique else "standard"

    @property
    def marks_key_changes(self) -> bool:
        return self.properties.flag("flagKey") or self.properties.flag("flagCluster")

    @property
    def presorted(self) -> list[bool]:
        """For each key, whether it is marked as previously sorted or grouped, and so is only checked."""
        text = self.properties.text
        return [text(rf"{key}/sorted\clustered") in ("sorted", "clustered") for key in self.properties.repeats("key")]

    @property
    def only_checks(self) -> bool:
        return set(self.presorted) == {True}


class Aggregator(KeyedStage, types=["PxAggregator"]):
    @property
    def needs_sorted_rows(self) -> bool:
        return self.properties.text("method") == "sort"

    @property
    def named_columns(self) -> list[str]:
        """Every setting's text, since a calculation, a weight and a recalculation all name a column."""
        return [text.strip() for text in self.properties.texts.values()]


class RemoveDuplicates(KeyedStage, types=["PxRemDup"]):
    @property
    def keeps_first(self) -> bool:
        return self.properties.text("keep") != "last"


class Funnel(KeyedStage, types=["PxFunnel"]):
    @property
    def mode(self) -> str:
        return {"sortfunnel": "sort", "sequence": "sequence"}.get(self.properties.text("operator"), "continuous")


class Copy(MappingStage, types=["PxCopy"]):
    @property
    def is_forced(self) -> bool:
        return self.properties.flag("force")


class Filter(MappingStage, types=["PxFilter"]):
    @property
    def conditions(self) -> list[Value]:
        """In the stage's own language, which names columns without their link."""
        return [self.properties.value(key) for key in self.properties.repeats("where")]


class DebugStage(MappingStage, types=["PxHead", "PxTail"]):
    @property
    def row_limit(self) -> str:
        """For each partition; blank if there is none."""
        return "" if self.properties.flag("all") else self.properties.text("nrecs", DEFAULT_DEBUG_ROWS)


class Peek(DebugStage, types=["PxPeek"]):
    pass


class Sample(DebugStage, types=["PxSample"]):
    @property
    def row_limit(self) -> str:
        return self.properties.text("maxoutputrows") if self.properties.flag("maxoutputrows") else ""


class AddressVerification(Stage, types=["AddressVerification2"]):
    """The field names are those of IBM's SDK. How a legacy export nests them is unverified."""

    @cached_property
    def address_columns(self) -> dict[str, list[str]]:
        """The input columns of each address field, whose name is in lower case."""
        columns: defaultdict[str, list[str]] = defaultdict(list)
        for properties in self.all_properties:
            for key, text in properties.texts.items():
                field = key.rpartition("/")[2].partition("[")[0].lower()
                if field in ADDRESS_FIELDS and text.strip():
                    columns[field] += text.replace(",", " ").split()
        return dict(columns)

    @property
    def mentions_country(self) -> bool:
        """In any setting, for where the address fields cannot be found."""
        texts = (f"{key} {text}" for each in self.all_properties for key, text in each.texts.items() if text.strip())
        return any("country" in text.lower() for text in texts)
