"""Stages that reach a database or another service."""

from functools import lru_cache

from dsmigrate.model.caching import cached_property
from dsmigrate.model.links import LinkType
from dsmigrate.model.places import Value
from dsmigrate.model.stages import Stage
from dsmigrate.model.views.database_keys import Purpose, Role, Setting, meaning_of
from dsmigrate.model.views.transfers import Detail, Statement, Transfer, details_of, settings_of, vaulted

__all__ = ["Connector", "Detail", "OlderStage", "Purpose", "Role", "Transfer", "details_of", "product_of", "vaulted"]

# Fragments of a stage type's name; `^` is its start. The first that fits decides.
_DATABASES = {
    "oracle": "oracle oraoci orabulk",
    "db2": "db2 udbload dashdb",
    "dv": "^dv",
    "odbc": "odbc",
    "jdbc": "jdbc",
    "teradata": "tera tdmload",
    "sqlserver": "sqlsvr sqlserver azuresql synapse msoledb",
    "sybase": "sybase iqbulk bcpload",
    "informix": "informix infmx infblk xpsload",
    "postgresql": "postgres",
    "drs": "^drs",
    "procedure": "^stp",
    "universe": "cuvstage unidata",
    **{name: name for name in "netezza snowflake greenplum redshift bigquery hive impala mysql mariadb".split()},
    **{name: name for name in "vertica cassandra databricks presto saphana singlestore derby".split()},
}


@lru_cache(maxsize=512)
def product_of(stage_type: str) -> str:
    """One name for every stage type that reaches the same kind of system: `oracle`, `db2`, `odbc`, `kafka`..."""
    lowered = stage_type.lower()
    products = (
        product for product, names in _DATABASES.items() if any(name in f"^{lowered}" for name in names.split())
    )
    return next(products, lowered.removeprefix("px").removesuffix("px").removesuffix("connector") or "connection")


@lru_cache(maxsize=1024)
def _names_working_path(key: str) -> bool:
    name = key.rpartition("/")[2].lower()
    return meaning_of(key) is None and ("directory" in name or name.endswith(("dir", "path", "file", "filename")))


class Connector(Stage, types=["AmazonS3PX", "AzureDatalakePX", "RedshiftPX", "bigqueryPX", "cloudobjectstoragePX"]):
    """Any stage that connects to something. Every type with `Connector` in its name has this view."""

    @cached_property
    def product(self) -> str:
        return product_of(self.type)

    @cached_property
    def is_database(self) -> bool:
        return self.product in _DATABASES

    @property
    def binds_by_position(self) -> bool:
        """Whether a query's columns fill the link's in order, whatever their names."""
        return False

    @property
    def data_connection(self) -> str:
        """The connection asset that the stage names, or that its details were loaded from."""
        return self.properties.text("DataConnection")

    @cached_property
    def transfers(self) -> tuple[Transfer, ...]:
        """Writes, then reads. An output beside an input carries rejects, unless it names a source of its own."""
        shared = settings_of(self.properties)
        transfers = [Transfer(link, False, shared | settings_of(link.target.properties)) for link in self.inputs]
        for link in self.outputs:
            own = settings_of(link.source.properties)
            has_source = not own.keys().isdisjoint((Setting.TABLE, Purpose.SELECT, Purpose.USER_DEFINED))
            if link.type is not LinkType.REJECT and (has_source or not self.inputs):
                transfers.append(Transfer(link, True, shared | own))
        return tuple(transfers)

    @cached_property
    def reads(self) -> list[Transfer]:
        return [transfer for transfer in self.transfers if transfer.reads]

    @cached_property
    def writes(self) -> list[Transfer]:
        return [transfer for transfer in self.transfers if not transfer.reads]

    @cached_property
    def details(self) -> tuple[Detail, ...]:
        return self.transfers[0].details if self.transfers else details_of(self.properties)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        """All the user's SQL that runs, each statement once."""
        return tuple({s.value.address: s for transfer in self.transfers for s in transfer.statements}.values())

    @property
    def working_paths(self) -> list[Value]:
        """Where a database's loader or client keeps its data, control, log and bad files on the engine."""
        return [
            properties.value(key)
            for properties in (self.all_properties if self.is_database else ())
            for key in filter(_names_working_path, properties.texts)
            if "/" in properties.texts[key] or "\\" in properties.texts[key]
        ]


class OlderStage(
    Connector,
    types="""
        PxOracle PxDB2 PxDB2Z PxOdbc PxNetezza PxTeradata PxSybase Pxsqlsvr PxInformixXPS PXClassicFederation Pxiway
        DRSPX DSDB2PX UDBLoadPX ORAOCIBLPX TeradataPX TerabulkPX TDMLoadPX InfmxCLIPX INFBLK10PX XPSLoadPX SYBASEOCPX
        IQBulk12PX rdbloadPX STPPX MQSeriesPX
        CODBCStage CUvStage CUniDataStage DRS DSDB2 UDBLoad ORAOCI8 ORAOCI9 ORAOCIBL ORABULK Teradata Terabulk TDMLoad
        InfmxCLI INFBLK10 XPSLoad SYBASEOC IQBulk12 BCPLOAD MSOLEDB rdbload STP
    """.split(),
):
    """An Enterprise stage, a plug-in or a server stage: plain properties in place of a connector's XML."""

    @property
    def binds_by_position(self) -> bool:
        return not self.type.lower().startswith("px")
