"""Prints the time and memory of each command against a bare parse of the same files.

    python tests/benchmarks/benchmark.py TOOLS [--jobs 5000] [--estates DIR] [--only assess,report] [--shapes dsx,isx]

TOOLS is the folder that holds `make_estate.py` and `baseline.py`. Times are of whole processes, the median of
`--repeat` rounds; memory is the peak of the largest process. It needs a POSIX system.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

COMMANDS = {
    "assess": ["assess", "--select", "all", "--format", "json", "-o", "out.json"],
    "assess-migration": ["assess", "--select", "migration", "--format", "json", "-o", "out.json"],
    "report": ["report", "--select", "all", "-o", "out.html"],
    "fix": ["fix", "--select", "all", "--unsafe", "-o", "fixed"],
    "convert": ["convert", "-o", "out.zip"],
    "inspect": ["inspect", "--format", "json", "-o", "out.json"],
}
SHAPES = {"dsx": ("dsx", 1), "dsx-many": ("dsx", 0), "dsx-sql": ("dsx", 1), "isx": ("isx", 1)}
QUERY = """SELECT o.ORDER_ID, c.NAME_{0}, SUM(o.AMOUNT * {0}) AS TOTAL FROM SALES.ORDERS_{0} o JOIN SALES.CUSTOMER c \
ON c.ID = o.CUSTOMER_ID WHERE o.STATUS <> 'X{0}' AND o.CREATED > DATE '2020-01-01' GROUP BY o.ORDER_ID, c.NAME_{0}"""
CONNECTOR = """   BEGIN DSRECORD
      Identifier "V0S9999"
      OLEType "CCustomStage"
      Name "Orders"
      StageType "OracleConnectorPX"
      OutputPins "V0S9999P1"
      Properties "CCustomProperty"
      BEGIN DSSUBRECORD
         Name "XMLProperties"
         Value "<Properties><Common><Context>1</Context></Common><Usage><GenerateSQL>0</GenerateSQL><SQL>\
<SelectStatement><![CDATA[{}]]></SelectStatement></SQL></Usage></Properties>"
      END DSSUBRECORD
   END DSRECORD
   BEGIN DSRECORD
      Identifier "V0S9999P1"
      OLEType "CCustomOutput"
      Name "orders"
      Partner "V0S9998|V0S9998P1"
   END DSRECORD
   BEGIN DSRECORD
      Identifier "V0S9998"
      OLEType "CCustomStage"
      Name "End"
      StageType "PxCopy"
      InputPins "V0S9998P1"
   END DSRECORD
   BEGIN DSRECORD
      Identifier "V0S9998P1"
      OLEType "CCustomInput"
      Name "orders"
      Partner "V0S9999|V0S9999P1"
   END DSRECORD
""".replace("\n", "\r\n")


def measure(command):
    """Seconds, and megabytes."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, command)], cwd=scratch, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} ended with {process.returncode}")
    return seconds, usage.ru_maxrss / 1024


def rows(commands, repeat):
    """The commands take turns, and are compared within each round, as a shared machine's speed drifts."""
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(repeat)]
    for name in commands:
        seconds, megabytes = zip(*(each[name] for each in rounds), strict=True)
        cells = [name, f"{median(seconds):.2f}", f"{max(megabytes):.0f}"]
        for base in ("yardstick", "assess"):
            ratios = [each[name][0] / each[base][0] for each in rounds if base in each and base != name]
            cells.append(f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if ratios else "")
        yield cells


def estate(tools, folder, shape, jobs):
    path = folder / f"{shape}-{jobs}"
    if not path.exists():
        export_format, files = SHAPES[shape]
        arguments = ["--jobs", jobs, "--format", export_format, "--files", files or jobs, "-o", path]
        subprocess.run(
            [sys.executable, tools / "make_estate.py", *map(str, arguments)], check=True, capture_output=True
        )
        if shape == "dsx-sql":
            add_queries(next(path.iterdir()))
    return path


def add_queries(export):
    """Give every job a query of its own."""
    with export.open("rb") as lines, tempfile.NamedTemporaryFile(dir=export.parent, delete=False) as copy:
        for number, line in enumerate(lines):
            if re.match(rb"END DSJOB\s", line):
                copy.write(CONNECTOR.format(QUERY.format(number)).encode())
            copy.write(line)
    shutil.move(copy.name, export)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tools", type=lambda path: Path(path).resolve())
    parser.add_argument("--jobs", type=int, default=5000)
    parser.add_argument("--estates", type=lambda path: Path(path).resolve(), help="keep the estates here")
    parser.add_argument("--only", default=",".join(COMMANDS))
    parser.add_argument("--shapes", default=",".join(SHAPES))
    parser.add_argument("--repeat", type=int, default=5)
    given = parser.parse_args()
    print("| Estate | Command | Seconds | MB | x yardstick | x assess |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for shape in given.shapes.split(","):
            path = estate(given.tools, given.estates or Path(scratch), shape, given.jobs)
            bare = [given.tools / "baseline.py", path] if given.jobs > 1 else ["-c", "import attrs, typer, lxml.etree"]
            commands = {"yardstick": bare} | {n: ["-m", "dsmigrate", *COMMANDS[n], path] for n in given.only.split(",")}
            for cells in rows(commands, given.repeat):
                print(f"| {path.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
