"""An earlier assessment, to tell new findings from known ones and to show progress."""

import json
from pathlib import Path
from typing import NamedTuple

from dsmigrate.model import DsmigrateError, Kind, Readiness, Severity

SCHEMA_VERSION = 1


class Baseline(NamedTuple):
    path: str
    severities: dict[str, Severity]
    """Of each finding that was not waived, by fingerprint."""
    findings: dict[str, tuple[str, str]]
    """The rule and the asset of each."""
    assets: dict[str, tuple[Kind, Readiness]]
    """By id."""


def read_baseline(path: Path) -> Baseline:
    try:
        document = json.loads(path.read_bytes())
        if document["schema_version"] > SCHEMA_VERSION:
            raise DsmigrateError(f"{path}: a newer dsmigrate wrote this baseline")
        findings = [finding for finding in document["findings"] if not finding.get("waiver")]
        return Baseline(
            str(path),
            {finding["fingerprint"]: Severity(finding["severity"]) for finding in findings},
            {finding["fingerprint"]: (finding["rule"], finding["asset"]) for finding in findings},
            {asset["id"]: (Kind(asset["kind"]), Readiness(asset["readiness"])) for asset in document["assets"]},
        )
    except OSError as error:
        raise DsmigrateError(f"{path}: the baseline cannot be read ({error.strerror})") from None
    except json.JSONDecodeError as error:
        raise DsmigrateError(f"{path}: line {error.lineno}: the baseline is not valid JSON ({error.msg})") from None
    except AttributeError, KeyError, TypeError, ValueError, RecursionError:
        raise DsmigrateError(f"{path}: a baseline must be the output of `assess --format json`") from None
