"""However an export was packed, it is read or named in an error, and the rest of the batch goes on."""

import zipfile
from compression import zstd

import pytest

from dsmigrate import load
from support import builder as b

METHODS = [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD]


@pytest.fixture
def export(here):
    return b.write(here, "dsx", b.job("J", b.row_generator("g") >> b.peek("p")))


def zipped(export, method):
    with zipfile.ZipFile(path := export.with_name("packed.zip"), "w", method) as archive:
        archive.write(export, "a.dsx")
    return path


@pytest.mark.parametrize("method", METHODS)
def test_a_damaged_member(export, method):
    path = zipped(export, method)
    assert load(path).is_complete
    content = path.read_bytes()
    path.write_bytes(content[:60] + b"\xff" * 8 + content[68:])
    loaded = load([path, export])
    assert "it is damaged and cannot be unpacked" in loaded.files[0].error
    assert [asset.name for asset in loaded] == ["J"]


@pytest.mark.parametrize("method", METHODS)
def test_a_cut_zip_is_not_called_unrelated(export, method):
    path = zipped(export, method)
    path.write_bytes(path.read_bytes()[:-100])
    errors = [file.error for file in load(path).files if file.error]
    assert errors
    assert all("cut short" in error for error in errors)


@pytest.mark.parametrize(
    ("suffix", "content"), [("zst", zstd.compress(b"x")), ("Z", b"\x1f\x9d\x90x"), ("lz4", b"\x04\x22\x4d\x18x")]
)
def test_an_export_in_an_unread_packing_is_not_skipped(export, suffix, content):
    export.with_name(f"old.dsx.{suffix}").write_bytes(content)
    assert [file.path[-len(suffix) :] for file in load(export.parent).files if "unpack it" in str(file.error)] == [
        suffix
    ]


@pytest.mark.parametrize("pattern", ["**", "**/*.dsx"])
def test_wildcards_leave_out_git(here, export, pattern):
    (here / ".git").mkdir()
    (here / ".git" / "old.dsx").write_bytes(export.read_bytes())
    assert [asset.name for asset in load(f"{here}/{pattern}")] == ["J"]
