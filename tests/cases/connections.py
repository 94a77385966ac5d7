from cases import DECLINED, LEGACY, NEXTGEN, fires, quiet
from support import builder as b

REFERENCES = "connection-parameter-references"
SECRET = b.encrypted("tiger")
OWN = {"pServer": "DWH", "pUser": "etl", "pPwd encrypted": SECRET}
INLINE = {"strategy": "inline"}
ADDRESS = {"host": "db1.example.com", "port": "1521", "service": "SALES"}
GIVEN = {"connections": {"oracle_dwh_etl": ADDRESS}}
SET = "conn_oracle_dwh_etl"


def oracle(name="db", server="#pServer#", user="#pUser#", password="#pPwd#", **more):
    return b.oracle(name, server=server, user=user, password=password, table="S.T", **more)


def job(stage=None, name="J", parameters=OWN, **more):
    return b.job(name, (stage or oracle()) >> b.peek("p"), parameters=parameters, **more)


def caller(arguments, **more):
    return b.sequence("S", b.job_activity("run", "J", arguments), **more)


def in_set(members, value_sets=None):
    members = b.parameter_set("ps", members, value_sets or {})
    return job(oracle(server="#ps.Server#", user="etl", password="#ps.Pwd#"), parameters=[members]), members


def container():
    return b.shared_container("C", oracle() >> b.container_output(), parameters=["pServer", "pUser", "pPwd encrypted"])


def container_job(name, server="DWH"):
    call = b.container_call("c", "C", {"pServer": f"#Srv{name}#", "pUser": "etl", "pPwd": "#Secret#"})
    return job(call, name, {f"Srv{name}": server, "Secret encrypted": SECRET})


def connection(host="db1.example.com", password=""):
    return b.data_connection("DWH", host, user="etl", password=password)


def legacy(title, *assets, **expected):
    return fires(REFERENCES, title, *assets, formats=LEGACY, **expected)


PARAMETER_SET = [
    legacy("own parameters", job(), says="#pServer# = DWH", scope="asset", fix="unsafe", fixed=(f"#{SET}.pServer#",)),
    legacy("the password stays masked", job(), says="#pPwd# = ***", severity="action"),
    legacy(
        "environment variables",
        job(oracle(server="#$TNS#", user="etl", password=None), parameters={"$TNS": "$PROJDEF"}),
        says="#$TNS# (no value)",
        fix="unsafe",
        fixed=("#conn_oracle_tns_etl.$TNS#",),
    ),
    legacy(
        "every use follows",
        b.job(
            "J",
            oracle(before_sql="delete from #pUser#.LOG")
            >> b.transformer("tx")
            >> b.link("out", 'A varchar(30) = "pUser" : pUser')
            >> b.seq_file("f", "/out/#pUser#.csv"),
            parameters=OWN,
        ),
        fix="unsafe",
        fixed=(f'"pUser" : {SET}.pUser', f"/out/#{SET}.pUser#.csv", f"delete from #{SET}.pUser#.LOG"),
    ),
    legacy(
        "a caller keeps its expression",
        job(),
        caller({"pServer": 'pStage : "DB"'}, parameters={"pStage": "TEST"}),
        says="DWH or TESTDB",
        fix="unsafe",
        fixed=('pStage : "DB"',),
    ),
    legacy("two jobs share a set", job(), job(name="K"), count=2, fix="unsafe", fix_says=f"{SET}.pServer"),
    legacy(
        "defaults that differ get two sets",
        job(),
        job(name="K", parameters=OWN | {"pPwd encrypted": b.encrypted("other")}),
        count=2,
        fix="unsafe",
        fixed=(f"#{SET}.pPwd#", f"#{SET}_2.pPwd#"),
    ),
    legacy(
        "blank values prove nothing",
        *[job(name=name, parameters=["pServer", "pUser", "pPwd encrypted"]) for name in "JK"],
        count=2,
        fix="unsafe",
        fixed=("#conn_oracle_j_pserver_puser.pServer#", "#conn_oracle_k_pserver_puser.pServer#"),
    ),
    legacy(
        "two connections share a parameter",
        b.job("J", oracle() >> oracle("to", server="#pTarget#"), parameters=OWN | {"pTarget": "MART"}),
        count=2,
        fix="unsafe",
        fixed=("#conn_oracle_mart_etl.pTarget#", f"#{SET}.pUser#"),
    ),
    legacy(
        "an Enterprise stage",
        job(b.px_oracle("db", server="#pServer#", user="#pUser#", password="#pPwd#")),
        fix="unsafe",
    ),
    legacy("loaded from a data connection", job(oracle(data_connection="dc")), fix="unsafe"),
    legacy(
        "a container", container(), container_job("J"), container_job("K"), fix="unsafe", fixed=(f"#{SET}.pServer#",)
    ),
    legacy(
        "a container for two databases",
        container(),
        container_job("J"),
        container_job("K", "MART"),
        fix=DECLINED,
        fix_says="different values",
    ),
    legacy(
        "a container and its caller share parameters",
        container(),
        b.job(
            "J",
            b.container_call("c", "C", {name: f"#{name}#" for name in ("pServer", "pUser", "pPwd")}) >> oracle("to"),
            parameters=OWN,
        ),
        caller({"pPwd": "pSecret"}, parameters=["pSecret encrypted"]),
        count=2,
        fix="unsafe",
        fixed=(f"{SET}.pPwd", "pSecret"),
    ),
    legacy("named within a password", job(oracle(password="#pUser#2024")), fix=DECLINED, fix_says="within a password"),
    fires(
        REFERENCES,
        "a caller may mean two designs",
        job(),
        job(description="newer"),
        caller({"pServer": '"DWH"'}),
        count=2,
        fix=DECLINED,
        fix_says="several designs",
        formats=("dsx", "xml"),  # An ISX cannot hold one name twice.
    ),
    legacy("a container without callers", container(), fix=DECLINED, fix_says="no job in the input"),
    legacy("job control names it", job(control_code="Call DSLogInfo(pUser, 'J')"), fix=DECLINED, fix_says="pUser"),
    legacy("an undeclared parameter", job(parameters={"pServer": "DWH"}), fix=DECLINED, fix_says="does not declare"),
    legacy(
        "started through a routine's argument",
        job(),
        b.sequence("S", b.routine_activity("rt", "Run", {"Arg1": '"J"'})),
        b.routine("Run", "Ans = DSAttachJob(Arg1, DSJ.ERRFATAL)"),
        fix=DECLINED,
        fix_says="from BASIC",
    ),
    legacy(
        "started from BASIC",
        job(),
        b.server_job("B", control_code='h = DSAttachJob("J", DSJ.ERRFATAL)\nx = DSRunJob(h, DSJ.RUNNORMAL)'),
        fix=DECLINED,
        fix_says="from BASIC",
    ),
    legacy(
        "started by dsjob",
        job(),
        b.sequence("S", b.command("c", "dsjob -run -param pServer=X PROJECT J")),
        fix=DECLINED,
        fix_says="from a command",
    ),
    legacy("set members", *in_set({"Server": "DWH", "Pwd encrypted": SECRET}), severity="review", fix=DECLINED),
    legacy("a blank member", *in_set({"Server": "", "Pwd encrypted": SECRET}), severity="action", scope="estate"),
    legacy("a set that is not in the input", in_set({"Server": "DWH"})[0], severity="action", scope="estate"),
    quiet(
        REFERENCES, "literals", job(oracle(server="DWH", user="etl", password=SECRET, sql="select A from #pUser#.T"))
    ),
    quiet(REFERENCES, "a flow's local connection", job(), formats=NEXTGEN),
]

STAGED = {"Server": "DEV", "Pwd encrypted": SECRET}, {"prod": {"Server": "PROD"}}
INLINED = [
    legacy("inline: defaults", job(), options=INLINE, fix="unsafe", fixed=("DWH", f"#{SET}.pPwd#")),
    legacy(
        "inline: settings", job(), options=INLINE, settings=GIVEN, fix="unsafe", fixed=("db1.example.com:1521/SALES",)
    ),
    legacy("inline: a value set", *in_set(*STAGED), options=INLINE | {"value_set": "prod"}, fix="unsafe"),
    legacy("inline: no value set chosen", *in_set(*STAGED), options=INLINE, fix=DECLINED, fix_says="several values"),
    legacy(
        "inline: no value", job(parameters=OWN | {"pServer": ""}), options=INLINE, fix=DECLINED, fix_says="no value"
    ),
    legacy(
        "inline: overridden", job(), caller({"pServer": '"X"'}), options=INLINE, fix=DECLINED, fix_says="passed by S"
    ),
    legacy("inline: the same value passed", job(), caller({"pServer": '"DWH"'}), options=INLINE, fix="unsafe"),
]

CONNECTION_ASSETS = [
    legacy("a data connection", connection("#pServer#"), fix=DECLINED),
    fires(REFERENCES, "nothing given", connection("#pServer#"), formats=NEXTGEN, fix=DECLINED, fix_says="gives no"),
    fires(
        REFERENCES,
        "values given",
        connection("#pServer#"),
        formats=NEXTGEN,
        settings={"connections": {"DWH": ADDRESS}},
        fix="unsafe",
    ),
    fires(
        REFERENCES,
        "a password given in clear",
        connection(password="#pPwd#"),
        formats=NEXTGEN,
        settings={"connections": {"DWH": {"password": "tiger"}}},
        fix=DECLINED,
        fix_says="in clear",
    ),
    fires(REFERENCES, "a member", connection("#ps.Host#"), b.parameter_set("ps", {"Host": "h"}), severity="review"),
    fires("connection-without-vault", "a stored password", connection(password=SECRET), formats=NEXTGEN),
    quiet("connection-without-vault", "no password", connection()),
    quiet("connection-without-vault", "a legacy one", connection(password=SECRET), formats=LEGACY),
]

DESCRIPTOR = "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=h1)(PORT=1600))(CONNECT_DATA=(SERVICE_NAME=S)))"
ADDRESSES = [
    *[
        fires(
            "oracle-connect-string",
            title,
            job(parameters=OWN | {"pServer": text}),
            says="h1, port 1600, service S",
            formats=LEGACY,
        )
        for title, text in [("easy connect", "h1:1600/S"), ("a descriptor", DESCRIPTOR)]
    ],
    fires(
        "oracle-connect-string",
        "passed",
        job(),
        caller({"pServer": '"h1/S"'}),
        says="port 1521",
        scope="estate",
        formats=LEGACY,
    ),
    quiet("oracle-connect-string", "an alias", job(parameters=OWN | {"pServer": "DWH.world"})),
    quiet("oracle-connect-string", "a literal", job(oracle(server="h1:1600/S")), formats=LEGACY),
    *[
        fires("connection-without-host", title, job(stage), says=says, scope="estate", formats=LEGACY)
        for title, stage, says in [
            ("a TNS alias", oracle(), "[connections.oracle_dwh_etl] needs host, port, service"),
            ("catalogued Db2", b.db2("db", table="T"), "[connections.db2_dwh] needs host, port"),
            ("a DSN", b.odbc("db", table="T"), "DWH by name only"),
            ("an alias in a URL", b.jdbc("db", url="jdbc:oracle:thin:@DWH", table="T"), "needs host"),
        ]
    ],
    fires(
        "connection-without-host",
        "partly given",
        job(),
        settings={"connections": {"oracle_dwh_etl": ADDRESS | {"port": ""}}},
        says="needs port",
        formats=LEGACY,
    ),
    quiet("connection-without-host", "given", job(), settings=GIVEN),
    quiet("connection-without-host", "a connect string", job(oracle(server="h1:1600/S"))),
    quiet("connection-without-host", "a URL", job(b.jdbc("db", table="T"))),
]

FIXED = "hard-coded-credentials"
CLEAR = "unencrypted-password"
IN_URL = (
    job(b.jdbc("db", url="jdbc:db2://h:1/d:password=#ps.X#;", table="T"), parameters=["ps set"]),
    b.parameter_set("ps", {"X": "tiger"}),
)
CREDENTIALS = [
    fires(
        FIXED,
        "all literal",
        job(oracle(server="DWH", user="etl", password=SECRET)),
        says="user etl, password ***",
        fix="unsafe",
        fixed=(f"#{SET}.ConnPassword#",),
    ),
    fires(FIXED, "a connect string is split", job(oracle(server="h1:1600/S")), fix="unsafe", formats=LEGACY),
    fires(FIXED, "a descriptor", job(oracle(server=DESCRIPTOR)), fix=DECLINED, formats=LEGACY),
    fires(FIXED, "a password in clear", job(oracle(password="tiger")), fix=DECLINED, fix_says="in clear"),
    fires(FIXED, "an Enterprise stage", job(b.px_oracle("db")), fix=DECLINED, formats=LEGACY),
    fires(FIXED, "a container", b.shared_container("C", oracle(user="etl") >> b.container_output()), fix=DECLINED),
    quiet(FIXED, "parameters", job()),
    fires(CLEAR, "in a connector", job(oracle(password="tiger")), says="Password of db"),
    fires(CLEAR, "in a URL", job(b.jdbc("db", url="jdbc:db2://h:1/d:user=u;password=tiger1;", table="T"))),
    fires(CLEAR, "in SQL", job(oracle(before_sql="alter user etl identified by tiger1"))),
    fires(CLEAR, "in a command", b.sequence("S", b.command("c", "sqlplus scott/tiger1@dwh"))),
    fires(CLEAR, "a plain default", job(oracle(password="#pX#"), parameters=OWN | {"pX": "tiger"}), says="pX"),
    fires(
        CLEAR,
        "a plain member",
        job(oracle(password="#ps.X#"), parameters=["ps set"]),
        b.parameter_set("ps", {"X": "tiger"}),
        says="the default of X",
    ),
    fires(CLEAR, "a plain member in a URL", *IN_URL, says="the default of X"),
    fires(REFERENCES, "a plain member in a URL stays masked", *IN_URL, says="password=***;", formats=LEGACY),
    fires(CLEAR, "in a variable", b.sequence("S", b.user_variables("v", {"Password": '"tiger"'}))),
    quiet(
        CLEAR,
        "looked up by name",
        b.sequence("S", b.user_variables("v", {"Password": 'Lookup("DB_PWD")'})),
        formats=LEGACY,
    ),
    quiet(CLEAR, "encrypted", job(oracle(password=SECRET))),
    quiet(
        CLEAR,
        "the oldest encrypted form",
        job(b.stage("db", "TDMLoadPX", {"SERVER": "td", "PASSWORD": "L<:@KKV1=9:M"})),
        formats=LEGACY,
    ),
    fires("encrypted-value-in-flow", "a default", job(), says="pPwd"),
    fires(
        "encrypted-value-in-flow",
        "a literal",
        job(oracle(password=SECRET, data_connection="dc"), parameters=[]),
        formats=LEGACY,
    ),
    quiet("encrypted-value-in-flow", "a member", *in_set({"Server": "DWH", "Pwd encrypted": SECRET})),
]

CASES = PARAMETER_SET + INLINED + CONNECTION_ASSETS + ADDRESSES + CREDENTIALS
