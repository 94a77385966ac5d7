import json

import pytest

from dsmigrate.engine.convert import convert
from dsmigrate.engine.settings import Run, Settings
from dsmigrate.formats import read_assets
from dsmigrate.formats.nextgen.no_effect import SPARE
from dsmigrate.model import DsmigrateError, Kind
from support import builder as b
from support.pooling import pool_every_piece

LOGIN = {"user": "etl", "password": b.encrypted("hunter2")}
CONNECTORS = {
    "oracle": b.oracle,
    "db2": b.db2,
    "odbc": b.odbc,
    "jdbc": b.jdbc,
    "teradata": lambda name, **more: b.connector(name, "TeradataConnectorPX", {"Server": "td"}, **more),
    "snowflake": lambda name, **more: b.connector(name, "SnowflakeConnectorPX", {"AccountName": "acme"}, **more),
    "netezza": lambda name, **more: b.connector(name, "NetezzaConnectorPX", {"DataSource": "nz"}, **more),
}


def source(name="src"):
    return b.seq_file(name, f"/in/{name}.csv")


def target(name="out"):
    return b.data_set(name, f"/out/{name}.ds")


def through(stage, name="J", **more):
    return b.job(name, source() >> stage >> target(), **more)


def reasons(result):
    return " | ".join(reason for declined in result.declined for reason in declined.reasons)


def nodes(flow):
    return {node["app_data"]["ui_data"]["label"]: node for graph in flow["pipelines"] for node in graph["nodes"]}


def generated(*verbs):
    return {f"Usage/TableAction/Generate{verb}Statement": True for verb in verbs}


def rejecting(labels, *codes):
    xml = {f"Common/Reject/RejectErrorConditions/RejectErrorCondition{code}": code for code in codes}
    choices = {"RejectConditions": labels, "RejectDataElements": "ERRORTEXT", "RejectFromLink": 0}
    return b.job("J", source() >> b.odbc("db", table="T", xml=xml) >> b.reject(output=b.Pin(choices)) >> target())


def varied_jobs():
    looping = b.transformer("t", variables={"v": "in.A + 1"}, loop_variables={"n": "@ITERATION"}, loop_while="v > 1")
    stages = [
        looping,
        b.sort("s", ["A desc", "B ci"], unique=True),
        b.aggregator("g", reduce={"A": {"sum": "A", "max": "B"}}),
        b.aggregator("g"),
        b.remove_duplicates("r"),
        b.filter_("f"),
        b.copy("c", force=True),
        b.modify("m"),
        b.peek("p"),
        b.head("h"),
        b.stage("t", "PxTail", {"nrecs": 5}),
        b.stage("s", "PxSample", {"selection": "percent", "percent": [(10, {"output": 0})]}),
        b.stage("s", "PxSample", {"selection": "period", "sample": 10}),
        b.stage("c", "PxChecksum", {"comp_mode": "keepcol", "keepcol": ["A"]}),
        b.stage("c", "PxChecksum", {"comp_mode": " "}),
        b.stage("c", "PxColumnGenerator", {"selection": "explicit", "schema": ["A"]}),
        b.surrogate_key("k", "/keys/a"),
        b.local_container("l", b.container_input() >> b.sort("s") >> b.container_output()),
        b.container_call("c", "C"),
    ]
    yield b.shared_container("C", b.container_input() >> b.transformer("t") >> b.container_output())
    yield from (through(stage, f"One{number}") for number, stage in enumerate(stages))
    changes = b.stage("c", "PxChangeCapture", {"key": ["A"], "selection": ["allvalues"]})
    for number, stage in enumerate([b.join("j"), b.merge("m"), b.funnel("f", kind="sortfunnel", keys="A"), changes]):
        yield b.job(f"Two{number}", [source(), source("other")] >> stage >> target())
    lookup = [source(), source("ref") >> b.reference(on_miss="reject", condition="in.A > 0")] >> b.lookup("l")
    yield b.job("Lookup", lookup >> [target(), b.reject() >> target("lost")])
    yield b.job(
        "Rejects", b.seq_file("s", "/a*", pattern=True, rejects="save") >> [target(), b.reject() >> target("r")]
    )
    yield b.job("Sets", b.file_set("a", "/a.fs") >> b.file_set("b", "/b.fs"), before=("ExecSH", "ls"))
    own_sql = {"Usage/SQL/UserDefinedSQL": 1, "Usage/SQL/UserDefinedSQL/Statements": "CALL P()"}
    for make in (b.odbc, b.db2):
        yield b.job(f"Own_{make.__name__}", source() >> make("b", xml=own_sql, input=b.Pin(xml={"Usage/WriteMode": 7})))
    yield b.job("Rows", b.row_generator("r") >> b.seq_file("f", "/f"))
    for number, partition in enumerate(["hash A B", "modulus A", "same", "entire", "ordered", "sortmerge A", ""]):
        end = target() if partition.startswith(("hash", "modulus", "same", "entire")) else b.seq_file("f", "/f")
        yield b.job(f"Partitioned{number}", source() >> b.link(partition=partition, sort=["A desc"]) >> end)
    for number, partition in enumerate(["hash A", "same", "entire", "roundrobin", "ordered"]):
        yield b.job(f"Unsorted{number}", source() >> b.link(partition=partition) >> b.sort("s") >> target())
    for name, make in CONNECTORS.items():
        sql = {} if name == "netezza" else {"before_sql": "DELETE FROM T"}
        yield b.job(
            f"{name}_read", make("a", sql="SELECT A, B FROM T", limit=5, **LOGIN) >> make("b", table="T", **sql)
        )
        truncating = make("b", table="T", table_action="truncate", xml=generated("Truncate"))
        yield b.job(f"{name}_table", make("a", table="T") >> truncating)
        if name not in ("netezza", "snowflake"):
            yield b.job(f"{name}_update", source() >> make("b", sql="UPDATE T SET A = 1", mode="update"))
            both = generated("Create", "Drop") | {"Usage/SQL/UpdateStatement": "UPDATE T SET A = 1"}
            upsert = make(
                "b", table="T", sql="INSERT INTO T VALUES (1)", mode="update_insert", table_action="replace", xml=both
            )
            yield b.job(f"{name}_upsert", source() >> upsert)
        if name in ("oracle", "odbc"):
            yield b.job(f"{name}_delete", source() >> make("b", table="T", mode="delete"))
        yield b.job(f"{name}_lookup", [source(), make("r", table="T") >> b.reference()] >> b.lookup("l") >> target())
        if name not in ("netezza", "teradata"):
            yield b.job(f"{name}_reject", source() >> make("b", table="T") >> b.reject() >> target())


def test_every_stage_converts_and_passes_ibms_sdk(converted, ibm_check):
    result, members = converted(*varied_jobs())
    assert [(it.name, it.reasons) for it in result.declined] == []
    assert {name: faults for name, it in members.items() if "pipelines" in it and (faults := ibm_check(it))} == {}


def test_partitioning_and_variables_read_back(converted, tmp_path):
    result, _ = converted(*varied_jobs())
    assert result.converted
    before = {asset.name: asset for asset in read_assets(tmp_path / "in")}
    for flow in (asset for asset in read_assets(result.destination) if asset.kind in (Kind.FLOW, Kind.SUBFLOW)):
        designs = [
            (
                {(link.name, link.partitioning, link.sort_keys, link.type) for link in job.links},
                {
                    (stage.container, stage.name): [(v.role, v.expression) for v in stage.variables]
                    for stage in job.stages
                },
                [(call.when, call.name, call.argument.text) for call in job.subroutines],
            )
            for job in (flow, before[flow.name])
        ]
        assert designs[0] == designs[1], flow.name


def test_the_output_is_the_same_whatever_the_format_order_or_workers(tmp_path, monkeypatch):
    pool_every_piece(monkeypatch)
    jobs = [through(b.sort("s"), "A", annotations=["note"]), b.job("B", b.oracle("db", table="T") >> target())]
    outputs = set()
    for number, (name, assets, count) in enumerate([("dsx", jobs, 1), ("xml", jobs[::-1], 2)]):
        given = b.write(tmp_path / name, name, *assets, shuffle=number)
        outputs.add(convert([given], Run(workers=count), tmp_path / f"{name}.zip").destination.read_bytes())
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("asset", "says"),
    [
        (through(b.sort("s", properties={"novel": "yes"})), "stage s: novel is set"),
        (b.job("J", b.odbc("db", table="T", xml={"Usage/Novel": 1}) >> target()), "stage db: Usage/Novel"),
        (b.job("J", source() >> b.db2("db", table="T", mode="bulk_load")), "Usage/WriteMode is 6"),
        (b.job("J", b.seq_file("f", "/f", output=b.Pin(metabag={"SchemaFormat": "odd=1"})) >> target()), "odd"),
        (through(b.stage("x", "PxPivot")), "stage x is a PxPivot"),
        (through(b.copy("c"), before=("Audit", "")), "subroutine Audit"),
        (through(b.copy("c"), control_code="Call X"), "JobControlCode"),
        (through(b.sort("s", "MISSING")), "has the key MISSING"),
        (b.job("J", source() >> b.link(partition="db2part") >> target()), "by db2part"),
        (b.job("J", source() >> b.link(sort="A") >> target()), "with auto partitioning"),
        (b.job("J", source() >> b.db2("db", table="T", mode="delete")), "probably means delete"),
        (b.job("J", source() >> b.db2("db", table="T", table_action="truncate", xml=generated("Drop"))), "Action is 3"),
        (b.job("J", b.odbc("db", table="T", xml={"Common/Novel": 1}) >> target()), "stage db: Common/Novel"),
        (through(b.sort("s", properties={"novel": ","})), "stage s: novel is set"),
        (through(b.sort("s", metabag={"Constraint": "nodepool ( a ) "})), "stage s: APT/Constraint"),
        (through(b.aggregator("g", reduce={"A": {"novel": "B"}})), "calculation property novel"),
        (through(b.transformer("t", output=b.Pin(fields={"ErrorPin": 1}))), "ErrorPin"),
        (rejecting("Novel+error", 0), "RejectConditions with no known"),
        (rejecting("SQL+error", 0, 1), "reject conditions differ"),
        (through(b.join("j")), "stage j has 1 input"),
        (through(b.container_call("c", "Gone")), "container Gone, which is not in the input"),
        (b.job("J", b.seq_file("f") >> target()), "#pDir#, which is not declared"),
        (b.sequence("S", b.job_activity("J")), "IBM's importer"),
        (b.server_job("V", b.hashed_file("h") >> b.hashed_file("i")), "IBM's importer"),
    ],
)
def test_what_cannot_be_carried_over_is_declined(converted, asset, says):
    result, members = converted(asset, through(b.copy("c"), "Good"))
    assert says in reasons(result)
    assert [name for name in members if "flow/" in name] == ["data_intg_flow/Good.json"]


def test_a_declined_container_declines_its_callers(converted, tmp_path):
    container = b.shared_container("C", b.container_input() >> b.stage("x", "PxPivot") >> b.container_output())
    result, _ = converted(through(b.container_call("c", "C")), container)
    assert "container C, which was not converted" in reasons(result)
    assert result.destination is None
    assert not (tmp_path / "out.zip").exists()


def test_a_clash_of_names_is_declined(tmp_path):
    for project in ("one", "two"):
        b.write(tmp_path / "in", "dsx", through(b.copy(project)), name=project, project=project)
    result = convert([tmp_path / "in"], Run(), tmp_path / "out.zip")
    assert [it.asset for it in result.declined] == ["one/parallel_job/J", "two/parallel_job/J"]


def test_equal_copies_convert_once_and_letter_case_is_no_clash(tmp_path):
    for project, other in (("one", "JOB"), ("two", "Job")):
        jobs = through(b.copy("c")), through(b.copy(project), other)
        b.write(tmp_path / "in", "dsx", *jobs, name=project, project=project)
    result = convert([tmp_path / "in"], Run(Settings(select=("generic-operator",))), tmp_path / "out.zip")
    assert ([it.name for it in result.converted], result.declined) == (["J", "JOB", "Job"], [])
    assert [it.asset for it in result.left_out] == ["two/parallel_job/J"]


def test_the_sets_that_fixes_give_each_project_become_one(tmp_path, members_of):
    for project in ("one", "two"):
        job = b.job(project, b.seq_file("f", f"/{project}/in/a") >> b.peek("p"))
        b.write(tmp_path / "in", "dsx", job, name=project, project=project)
    result = convert([tmp_path / "in"], Run(), tmp_path / "out.zip")
    [united] = (it["parameter_set"] for it in members_of(result.destination).values() if "parameter_set" in it)
    assert ([it["value"] for it in united["parameters"]], result.declined) == (["/one/in", "/two/in"], [])


@pytest.mark.parametrize("other", [{"Dir": "/b"}, {"Dir": "/a", "$APT_DUMP_SCORE": "True"}])
def test_sets_that_disagree_clash(tmp_path, other):
    for project, members in (("one", {"Dir": "/a"}), ("two", other)):
        b.write(tmp_path / "in", "dsx", b.parameter_set("ps", members), name=project, project=project)
    assert reasons(convert([tmp_path / "in"], Run(), tmp_path / "out.zip")).count("its name clashes") == 2


@pytest.mark.parametrize("labels", ["SQL+error Row+not+updated ", "+SQL error +Row not updated"])
def test_reject_conditions_are_carried_over(converted, ibm_check, labels):
    result, members = converted(rejecting(labels, 0, 1))
    flow = members["data_intg_flow/J.json"]
    [port] = nodes(flow)["db"]["outputs"]
    chosen = {"reject_condition_sql_error", "reject_condition_row_not_updated", "reject_data_element_errortext"}
    assert {key for key, value in port["parameters"].items() if value is True} == {*chosen, "is_reject_output"}
    assert ibm_check(flow) == []
    [job] = (asset for asset in read_assets(result.destination) if asset.kind is Kind.FLOW)
    [link] = (link for link in job.links if link.source.stage == "db")
    assert link.source.properties.text("RejectConditions") == "SQL+ERROR ROW+NOT+UPDATED"


def test_odbc_is_written_by_its_own_codes_and_names(converted):
    xml = {"Usage/BeforeAfter": True, "Usage/BeforeAfter/before": "DELETE FROM T"}
    database = b.odbc("db", table="T", xml=xml, input=b.Pin(xml={"Usage/WriteMode": 8}))
    written = nodes(converted(b.job("J", source() >> database))[1]["data_intg_flow/J.json"])["db"]["connection"]
    assert written["properties"]["write_mode"] == "insert_new_rows_only"
    assert written["properties"]["before_after.before"] == "DELETE FROM T"


@pytest.mark.parametrize("layout", ["record_length=80", "fill=32, delim='|'", "quote='~'", "fill=0, prefix=2"])
def test_record_formats_pass_ibms_sdk_and_read_back(converted, ibm_check, layout):
    file = b.seq_file("f", "/f", output=b.Pin(metabag={"SchemaFormat": layout}))
    result, members = converted(b.job("J", file >> target()))
    assert ibm_check(members["data_intg_flow/J.json"]) == []
    [flow] = read_assets(result.destination)
    assert flow.links[0].source.properties.text("APT/SchemaFormat") == layout


def test_a_lookups_primary_links_come_first(converted):
    lookup = [source("ref") >> b.reference(on_miss="reject"), source()] >> b.lookup("l")
    _, members = converted(b.job("J", lookup >> [b.reject() >> target("lost"), target()]))
    node = nodes(members["data_intg_flow/J.json"])["l"]
    assert [port["links"][0]["type_attr"] for port in node["inputs"]] == ["PRIMARY", "REFERENCE"]
    assert ["is_reject_output" in port["parameters"] for port in node["outputs"]] == [False, True]


def test_a_chosen_block_of_surrogate_keys_is_kept(converted):
    _, members = converted(through(b.transformer("t", fields={"BlockSize": 1})))
    parameters = nodes(members["data_intg_flow/J.json"])["t"]["parameters"]
    assert (parameters["BlockSize"], parameters["BlockSizeSelectedType"]) == (1, "manualSelected")


def test_one_connection_asset_serves_every_job_with_its_string_split(converted):
    result, members = converted(*(b.job(name, b.oracle("db", table="T", **LOGIN) >> target()) for name in "AB"))
    [connection] = [document for name, document in members.items() if name.startswith("connection/")]
    address = {"oracle_db_host": "db1.example.com", "oracle_db_port": "1521", "oracle_service_name": "DWH"}
    assert connection["properties"] == address | {"username": "etl", "password": ""}
    assert {nodes(members[f"data_intg_flow/{name}.json"])["db"]["connection"]["name"] for name in "AB"} == {
        connection["name"]
    }
    assert [(entry.kind, entry.place) for entry in result.to_enter] == [(Kind.CONNECTION, "password")]


def test_an_alias_is_listed_until_the_settings_give_its_address(converted):
    job = b.job("J", b.oracle("db", table="T", server="ORCL") >> target())
    [entry] = converted(job)[0].to_enter
    assert "oracle_db_host" in entry.place
    assert "ORCL" in entry.reason
    result, members = converted(job, connections={entry.name: {"host": "h", "port": "1", "service": "s"}})
    assert result.to_enter == []
    assert members[f"connection/{entry.name}.json"]["properties"]["oracle_db_host"] == "h"


def test_a_connection_that_depends_on_the_flows_parameters_stays_in_it(converted):
    _, members = converted(b.job("J", b.oracle("db", table="T", server="#pS#") >> target(), parameters=["pS = h:1/s"]))
    connection = nodes(members["data_intg_flow/J.json"])["db"]["connection"]
    assert (connection["ref"], connection["properties"]["connection_string"]) == ("local", "#pS#")
    assert not any(name.startswith("connection/") for name in members)


def test_encrypted_values_are_blank_and_clear_ones_are_listed(converted):
    secret = b.encrypted("hunter2")
    values = b.parameter_set("ps", {"Key encrypted": secret, "Dir": "/d"}, {"prod": {"Dir": "/p"}})
    database = b.oracle("db", table="T", user="etl", password="tiger123", before_sql=f"CALL X('{secret}')")
    result, members = converted(
        values, b.job("J", database >> target(), parameters={"ps set": None, "P encrypted": "L@:0"})
    )
    assert "iisenc" not in json.dumps(members)
    assert "L@:0" not in json.dumps(members)
    assert {"name": "Dir", "value": "/p"} in members["parameter_set/ps.json"]["parameter_set"]["value_sets"][0][
        "values"
    ]
    places = ["parameter Key", "parameter P", "stage db: Usage/BeforeAfter/BeforeSQL", "value set prod: Key"]
    assert sorted(entry.place for entry in result.to_enter) == places
    assert [it.kind for it in result.converted if it.holds_secret] == [Kind.CONNECTION]
    assert "tiger123" not in repr([result.converted, result.declined, result.to_enter])


def test_a_set_that_the_input_lacks_is_made_and_listed(converted):
    result, members = converted(b.job("J", b.seq_file("f", "#ps.Dir#/a") >> target(), parameters=["ps set"]))
    assert [it["name"] for it in members["parameter_set/ps.json"]["parameter_set"]["parameters"]] == ["Dir"]
    assert "not in the input" in result.to_enter[0].reason


def test_fixes_are_applied_first(converted):
    result, members = converted(through(b.copy("c")), select=("hard-coded-path",))
    assert result.fixes_applied == 2
    assert "/in" not in json.dumps(members["data_intg_flow/J.json"])
    assert any(it.kind is Kind.PARAMETER_SET for it in result.converted)


def test_bad_input_stops_nothing_else_and_no_input_is_overwritten(tmp_path):
    good = b.write(tmp_path / "in", "dsx", through(b.copy("c")))
    (tmp_path / "in/cut.dsx").write_bytes(good.read_bytes().replace(b'"J"', b'"K"')[:2000])
    result = convert([tmp_path / "in"], Run(), tmp_path / "out.zip")
    assert not result.is_complete
    assert [it.name for it in result.converted if it.kind is Kind.FLOW] == ["J"]
    with pytest.raises(DsmigrateError, match="one of the inputs"):
        convert([good], Run(), good)


def test_the_manual_lists_every_property_without_effect(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/convert.md").read_text("utf-8")
    assert [spare for spare in SPARE if spare.evidence not in manual] == []
    assert [key for spare in SPARE for key in spare.properties.split(", ") if f"`{key}`" not in manual] == []


def test_text_that_reads_like_a_connection_stays_text(converted):
    texts = [f'"connection":["V0S{number}"]' for number in range(3)]
    _, members = converted(b.job("J", b.odbc("db", table="T") >> target(), description=" ".join(texts)))
    flow = members["data_intg_flow/J.json"]
    assert flow["pipelines"][0]["description"] == " ".join(texts)
    assert f"connection/{nodes(flow)['db']['connection']['name']}.json" in members


def test_a_job_whose_fix_is_declined_is_converted_as_it_stands(converted):
    result, members = converted(b.job("J", b.seq_file("src", "/a.csv") >> b.data_set("out", "/b.ds")), select=())
    assert result.fixes_applied == 0
    assert nodes(members["data_intg_flow/J.json"])["out"]["inputs"][0]["parameters"]["dataset"] == "/b.ds"


@pytest.mark.parametrize(("select", "left"), [((), ["pUnused"]), (("unused-parameter",), [])])
def test_a_fix_of_quality_is_applied_only_if_selected(tmp_path, members_of, select, left):
    path = b.write(tmp_path / "in", "dsx", through(b.copy("c"), parameters=["pUnused = 1"]))
    result = convert([path], Run(Settings(select=select), unsafe=True), tmp_path / "out.zip")
    flow = members_of(result.destination)["data_intg_flow/J.json"]
    assert [parameter["name"] for parameter in flow["parameters"]["local_parameters"]] == left
