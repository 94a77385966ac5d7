"""Files as users have them give the same result as clean ones, when they are read and when they are fixed."""

import gzip
import io
import os
import re
import sys
import zipfile

import pytest

from dsmigrate import assess, fix, inspect, load
from support import builder as b
from support.cli import document, run

PLACES = ("file", "member", "line", "location", "version")
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links, or names that are not Unicode")


def assets(word="Größe"):
    source = b.seq_file("src", f"C:\\{word}\\in.csv")
    flow = source >> b.transformer("tx", variables={"v": f'If in.A > 1\nThen "{word}" Else ""'}) >> b.peek("p")
    return b.job("Load", flow, description=word), b.sequence("Run", b.job_activity("Load")), b.routine("R", "Ans = 1")


def without_places(value):
    if isinstance(value, dict):
        return {key: without_places(item) for key, item in value.items() if key not in PLACES}
    return [without_places(item) for item in value] if isinstance(value, list | tuple) else value


def result(path, **options):
    assessed = assess(path, select="all", **options)
    assert assessed.is_complete, [file.error for file in assessed.files]
    rows = sorted(without_places(inspect(path, **options).assets), key=lambda row: row["id"])
    return rows, sorted((finding.fingerprint, finding.message) for finding in assessed.findings)


def fixed(path, out):
    fix(path, out, unsafe=True, select="all")
    return result(out / "exports")


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def saved(codec, mark=""):
    return lambda content: (mark + content.decode()).encode(codec)


def line_ends(end):
    return lambda content: re.sub(rb"\r?\n", end, content)


WRAPPED = {
    "gzip": gzip.compress,
    "zip": lambda content: zipped({"a/export.TXT": content, "notes.txt": "Dear", "__MACOSX/a/._export.dsx": "\0"}),
    "zip in zip": lambda content: zipped({"notes": "Dear", "b.zip": zipped({"export": content})}),
    "zip in gzip": lambda content: gzip.compress(zipped({"export.gz": gzip.compress(content)})),
}
TEXT = WRAPPED | {
    "LF": line_ends(b"\n"),
    "CRLF": line_ends(b"\r\n"),
    "CR": line_ends(b"\r"),
    "CR CR LF": line_ends(b"\r\r\n"),
    "padded lines": line_ends(b" \r\n"),
    "padded lines, but not the empty ones": lambda content: re.sub(
        rb"(?<=[^\r\n])\r?\n", b" \r\n", content + b"\r\n\r\n"
    ),
    "padded by sed": line_ends(b"\r \n"),
    "BOM": saved("utf-8-sig"),
    "UTF-16": saved("utf-16"),
    "UTF-16 BE": saved("utf-16-be", "\ufeff"),
    "UTF-16 unmarked": saved("utf-16-le"),
    "UTF-32": saved("utf-32"),
    "UTF-16, CR, gzip": lambda content: gzip.compress(saved("utf-16")(line_ends(b"\r")(content))),
    "Ctrl-Z": lambda content: content + b"\x1a",
    "blank lines": lambda content: b"\r\n" + content + b"\r\n\r\n",
    "no last line end": bytes.rstrip,
}
XML = TEXT | {"DTD": lambda content: content.replace(b"<DSExport", b'<!DOCTYPE DSExport SYSTEM "a.dtd"><DSExport')}
ISX = WRAPPED | {
    "stored": lambda content: zipped(members_of(content), zipfile.ZIP_STORED),
    "reversed": lambda content: zipped(dict(reversed(members_of(content).items()))),
    "in a folder": lambda content: zipped({f"{'long' * 100}/{n}": m for n, m in members_of(content).items()}),
    "backslashes": lambda content: zipped({n.replace("/", "\\"): m for n, m in members_of(content).items()}),
}
FORMS = {"dsx": TEXT, "xml": XML, "isx": ISX}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = {}
    for export_format in FORMS:
        folder = tmp_path_factory.mktemp(export_format)
        path = b.write(folder / "in", export_format, *assets(), encoding="utf-8", executables=True)
        found[export_format] = path, result(path), fixed(path, folder / "out")
        assert found[export_format][1] != found[export_format][2]
    return found


@pytest.mark.parametrize(("export_format", "form"), [(name, form) for name, forms in FORMS.items() for form in forms])
def test_an_odd_form(here, clean, export_format, form):
    path, before, after = clean[export_format]
    (here / "in").mkdir()
    (here / "in/EXPORT.Bak").write_bytes(FORMS[export_format][form](path.read_bytes()))
    assert result(here / "in") == before
    assert fixed(here / "in", here / "out") == after


@pytest.mark.parametrize("end", [b"\r", b"\r\r\n"])
def test_a_fix_keeps_odd_line_ends(here, clean, end):
    (here / "a.dsx").write_bytes(line_ends(end)(clean["dsx"][0].read_bytes()))
    fix("a.dsx", "out", unsafe=True, select="all")
    assert set(re.findall(rb"\r*\n|\r", (here / "out/exports/a.dsx").read_bytes())) == {end}


def test_a_fix_does_not_double_the_ordinary_line_ends_among_odd_ones(here):
    first, second = (b.write(here / name, "dsx", *assets(), project=name).read_bytes() for name in ("one", "two"))
    (here / "a.dsx").write_bytes(line_ends(b"\r\r\n")(first) + line_ends(b"\r\n")(second))
    fix("a.dsx", "out", unsafe=True, select="all")
    assert set(re.findall(rb"\r*\n", (here / "out/exports/a.dsx").read_bytes())) == {b"\r\r\n"}
    assert len(load("out/exports").assets) >= len(load("a.dsx").assets) == 6


def test_only_a_folder_of_executables_hides_its_zips(here, clean):
    for folder in ("px_executables", "px_executables_removed"):
        (here / "in" / folder).mkdir(parents=True)
        (here / "in" / folder / "a.zip").write_bytes(clean["isx"][0].read_bytes())
    assert [file.status for file in load("in").files] == ["skipped", "ok"]


TAR_HEADER = b"ustar".rjust(162, b"\0")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("all.tar.gz", gzip.compress(b"sales/Jobs.DSX".ljust(100, b"\0") + TAR_HEADER), "packed with tar"),
        ("logs.tar.gz", gzip.compress(b"sales/run.log".ljust(100, b"\0") + TAR_HEADER), None),
        ("jobs.dsx.bz2", b"BZh91AY", "packed with bzip2"),
        ("run.log.bz2", b"BZh91AY", None),
        ("jobs.xml", b"", "the file is empty"),
        ("jobs.zip", b"", "the file is empty"),
        ("notes.txt", b"", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_export_that_cannot_be_read_is_not_skipped_in_a_folder(here, name, content, cause):
    (here / name).write_bytes(content)
    (file,) = load(here).files
    assert cause in file.error if cause else file.status == "skipped"


def test_an_unpacked_isx(here, clean):
    path, before, after = clean["isx"]
    with zipfile.ZipFile(path) as archive:
        archive.extractall("in")
    assert result("in") == before
    assert fixed("in", here / "out") == after
    next((here / "in").rglob("Load.pjb")).unlink()
    assert "Load.pjb: the manifest lists it" in run("assess", "in").stderr


SCRIPTS = [("cp932", "MS932", "顧客表ソート①"), ("cp932", "SHIFT-JIS", "顧客表ソート①"), ("gbk", "GB2312", "客户數據")]
SCRIPTS += [("cp1251", "CP1251", "Клиенты"), ("cp1251", "MS1251", "Клиенты")]


def in_script(folder, codec, character_set, word):
    path = b.write(folder, "dsx", *assets(word), encoding="utf-8", character_set=character_set)
    path.write_bytes(path.read_bytes().decode().encode(codec))
    return path


@pytest.mark.parametrize(("codec", "character_set", "word"), SCRIPTS)
def test_a_code_page(here, codec, character_set, word):
    plain, path = in_script("a", "utf-8", "ENGLISH", word), in_script("b", codec, character_set, word)
    assert result(path) == result(plain)
    assert fixed(path, here / "fixed b") == fixed(plain, here / "fixed a")


@pytest.mark.parametrize(("codec", "_", "word"), SCRIPTS[1:4])
def test_the_option_overrides_a_wrong_header(here, codec, _, word):
    path = in_script("b", codec, "ENGLISH", word)
    assert result(path, encoding=codec) == result(in_script("a", "utf-8", "ENGLISH", word))


@pytest.mark.parametrize("word", ["Größe", "créée généré", "°°°°°°°°", "ação", "€€€€€€"])
def test_english_means_cp1252(here, word):
    assert load(in_script("a", "cp1252", "ENGLISH", word)).assets[0].description == word


def test_joined_exports_keep_their_own_project_and_encoding(here):
    parts = [("cp1252", "CP1252", "Größe"), ("utf-8-sig", "ENGLISH", "Größe"), ("cp1251", "CP1251", "Клиенты")]
    (here / "all").write_bytes(b"\x1a".join(in_script("a", *part).read_bytes() for part in parts))
    loaded = load("all")
    assert loaded.is_complete
    assert [asset.description for asset in loaded if asset.name == "Load"] == [word for _, _, word in parts]


@pytest.mark.parametrize(("declared", "codec"), [("UTF-8", "cp1252"), ("UTF-16", "utf-8"), ("base64", "utf-8")])
def test_xml_that_contradicts_its_declaration(here, clean, declared, codec):
    path, before, _ = clean["xml"]
    (here / "a.xml").write_bytes(path.read_bytes().decode().replace("UTF-8", declared, 1).encode(codec))
    assert "--encoding" in load("a.xml").files[0].error
    assert result("a.xml", encoding=codec) == before


@pytest.mark.parametrize("name", ["nonsense", "base64", "cp037", "rot13"])
def test_a_wrong_encoding_option(clean, name):
    outcome = run("inspect", clean["dsx"][0], "--encoding", name)
    assert (outcome.exit_code, outcome.stderr.startswith("error: --encoding")) == (2, True)


@pytest.mark.parametrize("form", TEXT)
def test_an_odd_dsparams(here, form):
    b.write(here, "dsx", b.dsparams({"DIR": "/Größe", "N": "1"}), *assets())
    (here / "params").write_bytes(TEXT[form]((here / "DSParams").read_bytes()))
    [defaults] = load("params").project_defaults
    assert {parameter.name: parameter.default for parameter in defaults.parameters} == {"$DIR": "/Größe", "$N": "1"}


def test_a_connector_that_was_never_configured(here):
    path = b.write(here, "dsx", b.job("J", b.stage("db", "OracleConnectorPX", {"XMLProperties": " "}) >> b.peek("p")))
    assert assess(path, select="all").is_complete


def test_unrelated_files_are_skipped_without_being_inflated(here):
    path = b.write(here, "dsx", *assets())
    document_ = zipped({"word/document.xml": os.urandom(5000), "more.xml": os.urandom(5000)})
    unrelated = {
        "dump.sql.gz": gzip.compress(bytes(40 << 20), 6),  # Past the ratio, if it were inflated.
        "logs.zip": zipped({"a.log": bytes(40 << 20)}),
        "cut.log.gz": gzip.compress(os.urandom(200_000))[:100_000],
        "cut.docx": document_[:7000],
        "pkg.sql": b"PKG_LOAD.run;\n" + b"COMMENT " * 100,
        "comments.sql": b"COMMENT " * 5000,
        "howto.md": b"A job looks so:\n" + path.read_bytes(),
        "._export.dsx": b"\0\x05\x16\x07",
    }
    for name, content in unrelated.items():
        (here / name).write_bytes(content)
    statuses = {file.path: file.status for file in load(".").files}
    assert statuses == {os.path.join(".", name): "skipped" for name in unrelated} | {  # noqa: PTH118
        os.path.join(".", path.name): "ok"  # noqa: PTH118
    }


@posix_only
def test_links_are_followed_once_and_loops_are_left(here):
    b.write(here / "elsewhere", "dsx", *assets())
    (here / "in/sub").mkdir(parents=True)
    links = {"out": "../elsewhere", "up": "..", "self": ".", "sub/a": "..", "sub/b": "..", "x": "x", "gone": "nowhere"}
    for name, target in links.items():
        (here / "in" / name).symlink_to(target)
    assert [asset["name"] for asset in document("inspect", "in")["assets"]] == ["Load", "Run", "R"]
    assert run("inspect", "in/**/*.dsx", "elsewhere/**/*.dsx", "-o", "list.txt").exit_code == 2
    assert "Load" in (here / "list.txt").read_text()
    assert "in/x: it cannot be read" in run("inspect", "in/x").stderr


@posix_only
@pytest.mark.parametrize(
    "arguments", [("--format", form) for form in ("json", "sarif", "junit", "csv", "xlsx", "text")]
)
def test_a_name_that_is_not_utf8(here, clean, arguments):
    (folder := here / os.fsdecode(b"d\xe9p\xf4t")).mkdir()
    (folder / os.fsdecode(b"caf\xe9.dsx")).write_bytes(clean["dsx"][0].read_bytes())
    assert run("assess", ".", "--fail-on", "never", *arguments).exit_code == 0
    assert document("inspect", ".")["files"][0]["path"] == "./d\\xe9p\\xf4t/caf\\xe9.dsx"


@posix_only
def test_a_name_that_is_not_utf8_is_kept_by_fix(here, clean):
    (here / "in").mkdir()
    (here / "in" / (name := os.fsdecode(b"caf\xe9.dsx"))).write_bytes(clean["dsx"][0].read_bytes())
    assert run("fix", "in", "-o", "out", "--unsafe").exit_code == 0
    assert (here / "out/exports" / name).is_file()


def test_no_encoding_is_guessed(here, caplog):
    path = in_script("a", "cp932", "ENGLISH", "顧客　表、ソート")
    assert "not valid cp1252; name its encoding with --encoding" in load(path).files[0].error
    assert not caplog.records


def test_an_unknown_character_set_means_cp1252(here):
    assert load(in_script("a", "cp1252", "GERMAN", "Größe")).assets[0].description == "Größe"
