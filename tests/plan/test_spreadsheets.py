from datetime import date

import pytest

from dsmigrate.engine.spreadsheets import read_glossary, read_runs
from dsmigrate.model import DsmigrateError
from dsmigrate.plan.business import JobRun, Term


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        return tmp_path / "in.csv"

    return save


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_glossary_as_saved(saved, separator, encoding):
    text = 'Our terms\r\n~~\r\nData Owner~ASSET_PATTERN~Business term\r\n\r\nZoë~"A*; B*"~ Café \r\n'
    path = saved(text.replace("~", separator), encoding)
    assert read_glossary(path) == [Term("Café", "", "Zoë", ("A*", "B*"))]


@pytest.mark.parametrize(
    "text",
    [
        *"2024-03-25 2024-03-25T23:10:00Z 25/03/2024 3/25/24 25.03.2024 20240325 45376 25-MAR-24 2024年3月25日".split(),
        *["March 25, 2024", "3/25/2024 1:05 PM", "Mon Mar 25 10:00:00 2024", "Monday, 25/03/2024"],
    ],
)
def test_date_spellings(saved, text):
    assert read_runs(saved(f"Job name;Date;Last run\nJ;;{text}")) == [JobRun("J", date(2024, 3, 25))]


def test_a_weekday_or_a_short_year_changes_nothing(saved):
    runs = read_runs(saved("job,last run\nA,Tue 25/03/2025\nB,Mon 12/01/2026\nC,01-Jan-70"))
    assert [run.last_run for run in runs] == [date(2025, 3, 25), date(2026, 1, 12), date(1970, 1, 1)]


def test_one_row_decides_the_order_for_all(saved):
    runs = read_runs(saved("job,last run,depends on\nA,01/02/2024,B;C\nB,02/13/2024\nC,never\nD,N/A"))
    assert runs == [
        JobRun("A", date(2024, 1, 2), ("B", "C")),
        JobRun("B", date(2024, 2, 13)),
        JobRun("C", None, never_ran=True),
        JobRun("D", None),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,01/01/2024\nB,01/02/2024", "line 3: '01/02/2024' may start with the day or the month.*YYYY-MM-DD"),
        ("A,13/01/2024\nB,01/13/2024", "line 3: .* starts with the month, but line 2 with the day"),
        ("A,24-03-25", "line 2: .* may start or end with its year"),
        ("A,March 2024", "line 2: 'March 2024' is not a date"),
        ("A,Mon 12/01/2026", "line 2: '12/01/2026' may start with the day or the month"),
        ("A,10:00 UTC 12/01/2026", "line 2: .* is not a date"),
        ("A,2024-W10-2", "line 2: '2024-W10-2' is not a date"),
        ("A,2024-02-30", "line 2: '2024-02-30' is not a date"),
        ("A,9999-12-31", "line 2: .* cannot be the date of a run"),
        ("A,2024-01-01,B", "line 2: the row has more cells"),
        (",2024-01-01", "line 2: a run has no job"),
        ('A,2024-01-01\n"B,2024-01-01\nC,2024-01-01', "line 3: a quote is not closed"),
    ],
)
def test_bad_rows_are_located(saved, rows, message):
    with pytest.raises(DsmigrateError, match=f"in.csv: {message}"):
        read_runs(saved(f"job,last run\n{rows}"))


def test_a_missing_header_names_the_columns(saved):
    with pytest.raises(DsmigrateError, match="needs the columns 'term' and 'asset pattern'"):
        read_glossary(saved("a,b\n1,2"))


def test_a_description_keeps_its_english_and_loses_a_password(saved):
    (term,) = read_glossary(saved("term,description,pattern\nItem,Identified by its SKU; password=Tr0ub4dor3x,A*"))
    assert term.description == "Identified by its SKU; password=***"
