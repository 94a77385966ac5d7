import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsmigrate.language.sql import OrderKey, Table, analyse, dialect_of
from dsmigrate.model.secrets import mask


def read(text, dialect=""):
    sql = analyse(text, dialect)
    assert sql.error is None
    return sql


@pytest.mark.parametrize(
    ("dialect", "text", "reads", "writes"),
    [
        ("", "select a from s.t x join u on x.a = u.a with ur", "s.t u", ""),
        ("", "select a from #P.$S#.T_#n# where d > #d# and e in (#l#) and f = '#f#'", "#P.$S#.T_#n#", ""),
        ("", 'select a from "#P.S#"."My.T" for read only optimize for 5 rows', "#P.S#.My.T", ""),
        ("", "select current date - 1 day, current timestamp from sysibm.sysdummy1", "", ""),
        ("", "select a concat b from t where d > x - (n + 1) months and e < y + n days", "t", ""),
        ("", "select {fn ucase(a)} from {oj t left outer join u on t.a = u.a} where d = {d '2020-01-01'}", "t u", ""),
        ("", "select top 5 [a b] from [dbo].[t] with (nolock)", "dbo.t", ""),
        ("", "select first 5 a from t", "t", ""),
        ("", "select `a` from `d`.`t` limit 1", "d.t", ""),
        ("", "select a from t minus select a from u", "t u", ""),
        ("", "sel a from d.t qualify row_number() over (order by a) = 1", "d.t", ""),
        ("", "with c as (select a from t), u as (select a from u) select a from c, u", "t u", ""),
        ("", "with r(n) as (select 1 from t union all select n + 1 from r) select n from r", "t", ""),
        ("", "insert into s.t (a, b, c) values (ORCHESTRATE.a, ?, :c)", "", "s.t"),
        ("", "update t set a = (select max(a) from u) where k = :1", "u", "t"),
        ("", "delete from t where k in (select k from u); truncate table s.v immediate; commit", "u", "t s.v"),
        ("", "merge into t using (select a from u) s on (t.a = s.a) when matched then\nupdate set b = 1", "u", "t"),
        ("", "create table t as (select a from u) with data in space1; drop table if exists v", "u", "t v"),
        ("", "declare global temporary table x (a int); insert into session.x select a from t", "t", ""),
        ("", "-- from x\n/* ; from y */ select ';from z' from t;", "t", ""),
        ("oracle", "select e.emp#, v$x from emp@far e, d where e.d = d.d(+) for update of e.a", "emp@far d", ""),
        ("oracle", "select q'[it's]' from t partition (p) where mod(a, [[node-count]]) = [[node-number]]", "t", ""),
        ("oracle", "select a from t_[[node-number]], table(f(1)), dual", "t_[[node-number]]", ""),
        ("", "select case when a = 1 then\ncase b when 1 then 2 end\nend\nfrom t", "t", ""),
        ("", "insert into t values (next value for s.q, cast(a as char(2) for bit data))", "", "t"),
        ("tsql", "begin\ndelete from t where a = case b when 1 then 2\nend\nend\nexec p", "", "t"),
        ("oracle", "insert all into a values (x) into b values (x) select x from t", "t", "a b"),
        ("oracle", "delete t where a = 1", "", "t"),
        ("teradata", "locking row for access sel a (format 'x') from d.t; del from d.u all", "d.t", "d.u"),
        ("tsql", "set nocount on\ntruncate table a\ninsert into a\nselect x from db..b\nGO\n", "db..b", "a"),
        ("tsql", "if object_id('x') is not null drop table x; select a into #w from t; select a from #w", "t", "x"),
        ("tsql", "update x set a = 1 from s.t x", "s.t", "s.t"),
        ("snowflake", r"select v:a::int, 'it\'s' from d.s.t; copy into u from @stage", "d.s.t", "u"),
        ("postgres", "do $$ begin delete from t; end $$;", "", "t"),
    ],
)
def test_tables(dialect, text, reads, writes):
    sql = read(text, dialect)
    assert [str(table) for table in sql.reads] == reads.split()
    assert [str(table) for table in sql.writes] == writes.split()


def test_a_procedural_block():
    sql = read(
        """DECLARE n NUMBER := 0; CURSOR c IS SELECT * FROM a;
        BEGIN
          SELECT COUNT(*), MAX(x) INTO n, m FROM b;
          IF n > 0 THEN EXECUTE IMMEDIATE 'DELETE FROM s.c WHERE x = ''y''';
          ELSE pkg.load(n, 'x'); END IF;
          FOR r IN (SELECT x FROM d) LOOP INSERT INTO e VALUES (r.x); END LOOP;
          EXECUTE IMMEDIATE 'ALTER SESSION SET x = 1';
          COMMIT;
        EXCEPTION WHEN OTHERS THEN NULL;
        END;
        /""",
        "oracle",
    )
    assert [table.name for table in sql.reads] == ["a", "b", "d"]
    assert sql.writes == (Table("c", "s"), Table("e"))
    assert (sql.procedures, sql.session_state, sql.stars) == (("pkg.load",), ("ALTER SESSION",), ())


@pytest.mark.parametrize(
    ("text", "stars"),
    [
        ("/* * */ SELECT * FROM #s#.t", ["*"]),
        ('commit;\r\nselect \'é*\', "T".*, s.u.* from "T", s.u', ['"T".*', "s.u.*"]),
        ("(select * from t) union all select #a#.* from #a#", ["*", "#a#.*"]),
        ("select count(*), a * b from t where exists (select * from u) -- select *", []),
        ("with c as (select * from t) select a from (select * from c) x", []),
        ("insert into t select * from u", []),
    ],
)
def test_stars(text, stars):
    found = read(text).stars
    assert [text[star.start : star.end] for star in found] == stars
    assert [star.qualifier + "*" for star in found] == stars


def test_the_result():
    sql = read("select t.a, b as c, max(d), 'x', \"E f\" from t where 1 = 1 order by 1 desc, b, d + 1, z")
    assert sql.columns == ("a", "c", "", "", "E f")
    assert sql.order_by == (OrderKey("a", True), OrderKey("c"), OrderKey(""), OrderKey("z"))
    assert sql.filters and sql.lists_columns
    assert pickle.loads(pickle.dumps(sql)) == sql
    assert not read("select #columns# from t").lists_columns
    assert not read("select rank() over (order by a) from t").order_by
    assert not read("select a from t -- where").filters


@pytest.mark.parametrize(
    ("text", "limited"),
    [
        ("select a from t fetch first 10 rows only", True),
        ("select a from t fetch first #n# rows only with ur", True),
        ("select top 1 a from t", True),
        ("select a from t where rownum <= 5", True),
        ("sel a from t sample 10", True),
        ("select a from t where a = (select b from u where rownum = 1)", False),
    ],
)
def test_row_limits(text, limited):
    assert read(text).limits_rows is limited


def test_time_and_chance():
    sql = read("select sysdate, current date, now(), now, t.sysdate_x, 'getdate()', rand(), dbms_random.value from t")
    assert sql.system_time == ("SYSDATE", "CURRENT_DATE", "NOW")
    assert sql.random == ("RAND", "DBMS_RANDOM.VALUE")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("SET SCHEMA = #s#", "SET SCHEMA"),
        ("set current schema x", "SET CURRENT SCHEMA"),
        ("alter session set nls_date_format = 'x'", "ALTER SESSION"),
        ("use d", "USE"),
        ("database d;", "DATABASE"),
        ("SET search_path TO a, b", "SET SEARCH_PATH"),
        ("create multiset volatile table t (a int)", "CREATE TEMPORARY TABLE"),
    ],
)
def test_session_state(text, kind):
    assert read(text).session_state == (kind,)


@pytest.mark.parametrize(
    "text", ["{call s.p(?)}", "{? = call s.p}", "CALL s.p('a;b')", "exec s.p 1", "begin s.p; end;"]
)
def test_procedure_calls(text):
    assert read(text).procedures == ("s.p",)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("select a from t;\nselect 'tiger' from where", "line 2, column 21: the syntax is not understood"),
        ("select a from t; #more#", "line 1, column 18: the statement comes from a parameter"),
        ("select a from t; tiger", "line 1, column 18: no known statement starts here"),
        ("select a from t; execute immediate 'a' || b", "line 1, column 18: the statement is put together at run time"),
    ],
)
def test_errors_are_located_and_spare_the_rest(text, error):
    sql = analyse(text)
    assert (sql.error, sql.reads) == (error, (Table("t"),))


def test_a_query_without_a_select_list():
    assert "no select list" in analyse("select a from t union from u").error


def test_masked_sql_still_reads():
    assert read(mask("alter user u identified by tiger; update t set pwd = 'tiger'")).writes == (Table("t"),)


def test_table_names_and_dialects():
    assert Table.named('#Set.Schema#."a.b"') == Table("a.b", "#Set.Schema#")
    assert not Table.named("#Set.Table#").is_qualified
    types = ["OracleConnectorPX", "Pxsqlsvr", "postgresql-ibmcloud", "DB2ConnectorPX", "AzureStorageConnectorPX"]
    assert [dialect_of(name) for name in types] == ["oracle", "tsql", "postgres", "", ""]


WORDS = "select * from t ( ) , ; ' \" # #p# . where order by 1 0 begin end with as union into insert top [ ] -- /* ²"


@given(st.lists(st.sampled_from(WORDS.split())).map(" ".join), st.sampled_from(["", "oracle", "tsql"]))
def test_nothing_raises(text, dialect):
    text = "select " + text
    assert all(text[star.end - 1] == "*" for star in analyse(text, dialect).stars)


def test_deep_nesting_is_an_error():
    assert "nested too deeply" in analyse("select " + "(" * 100_000 + "1" + ")" * 100_000).error
    assert "joins wait" in analyse("select a from t " + "join u " * 40).error
    assert read("select a from t " + "cross join u join v on 1 = 1 " * 40).reads


def test_sqlglot_loads_only_for_a_query():
    code = "import sys, dsmigrate.language.sql as s; s.analyse('truncate table t'); sys.exit('sqlglot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
