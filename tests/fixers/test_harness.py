"""Every fixer, on every case that has a fix, in every format."""

import pytest

from cases import DECLINED, all_cases, runs
from dsmigrate.engine.fixing import fix
from dsmigrate.formats import read_assets
from dsmigrate.model import Scope, outline
from dsmigrate.model.edits import ALREADY_IN_A_SET
from dsmigrate.model.secrets import reveal
from support import builder
from support.fixing import assert_sound, files_under, rolled_back


def texts(part):
    if isinstance(part, dict):
        return [*part, *texts(list(part.values()))]
    if isinstance(part, list | tuple):
        return [text for item in part for text in texts(item)]
    return [reveal(part)] if isinstance(part, str) else []


@pytest.mark.parametrize(**runs(case for case in all_cases() if case.fix and case.count))
def test_case(case, export_format, tmp_path):
    given, out = tmp_path / "in", tmp_path / "out/exports"
    builder.write(given, export_format, *case.assets, **case.write)
    run = case.run(unsafe=True)
    result = fix([given], run, tmp_path / "out")

    assert rolled_back(result) == []
    if case.fix == DECLINED:
        needless = sum(finding.fix_note == ALREADY_IN_A_SET.reason for finding in result.after.findings)
        assert [item.status for item in result.unapplied] == ["declined"] * (case.count - needless)
        assert files_under(out) == files_under(given)
        return
    assert result.changes
    assert all(change.differences for change in result.changes)
    assert [f.message for f in result.after.findings if f.severity != "review" and f.scope != Scope.ESTATE] == []
    held = "\n".join(texts([outline(asset) for asset in read_assets(out)]))
    assert [text for text in case.fixed if text not in held] == []
    assert_sound(out)

    again = fix([out], run, tmp_path / "again")
    assert again.changes == []
    assert {f.fingerprint for f in again.before.findings} == {f.fingerprint for f in result.after.findings}
    assert files_under(tmp_path / "again/exports") == files_under(out)
