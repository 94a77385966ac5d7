"""Prints the time of each command on exports of odd shapes, at half of each size and at all of it.

    python tests/benchmarks/shapes.py [--shapes chain,fan] [--formats dsx,isx] [--only assess,fix] [--scale 0.1]

Times are CPU seconds, without start-up. A second figure near four times the first shows quadratic work.
It needs a POSIX system.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from dsmigrate.cli import main as dsmigrate
from support import builder as b

COMMANDS = {
    "assess": "assess {old} --select all --format json --workers 1 -o {out}.json",
    "report": "report {old} --select all --workers 1 -o {out}.html",
    "fix": "fix {old} --select all --unsafe --workers 1 -o {out}",
    "diff": "diff {old} {new} --format json",
    "convert": "convert {old} --workers 1 -o {out}.zip",
}
PARAMETERS = ["pServer = DWH", "pPassword encrypted"]


def in_turn(steps):
    """Joined by halves, as the builder follows a chain by recursion."""
    half = len(steps) // 2
    return in_turn(steps[:half]) >> in_turn(steps[half:]) if half else steps[0]


def chain(size, word):
    kinds = (lambda name: b.transformer(name, variables={"svIdle": f'"{word}"'}), b.copy, b.peek)
    steps = [kinds[number % len(kinds)](f"step{number}") for number in range(size - 2)]
    return [b.job("Chain", in_turn([b.seq_file("source", "/data/in.csv"), *steps, b.data_set("target", "/data/o.ds")]))]


def fan(size, word):
    sources = [b.seq_file(f"source{n}", f"/data/{word}{n}.csv") >> f"in{n}" for n in range(size // 2)]
    targets = [f"out{n}" >> b.oracle(f"to{n}", table=f"{word}{n}", server="#pServer#") for n in range(size // 2)]
    return [b.job("Fan", sources >> b.funnel("funnel") >> b.transformer("split") >> targets, parameters=PARAMETERS)]


def columns(size, word):
    read = b.link("read", *[f"C{n} varchar(20) null" for n in range(size)])
    computed = b.link("computed", *[f'C{n} varchar(20) = Trim(read.C{n}) : "{word}"' for n in range(size)])
    narrowed = b.link("narrowed", *[f"D{n} varchar(10) = computed.C{n}" for n in range(0, size, 2)])
    source = b.oracle("source", sql="SELECT * FROM S.T")
    flow = [source, read, b.transformer("first"), computed, b.transformer("second"), narrowed, b.seq_file("out", "/o")]
    return [b.job("Wide", in_turn(flow), parameters=PARAMETERS)]


def parameters(size, word):
    """A third are used, a third are not, and a third are yet to be made, from paths."""
    declared = [f"p{n} = {word}" for n in range(size * 2 // 3)]
    sources = [b.seq_file(f"s{n}", f"/data{n}/in/#p{n}#.csv") >> f"in{n}" for n in range(size // 3)]
    job = b.job("Many", sources >> b.funnel("funnel") >> b.peek("peek"), parameters=declared)
    passed = {f"p{n}": f'"{word}{n}"' for n in range(len(declared))}
    return [job, b.sequence("Caller", b.job_activity("run", "Many", passed))]


def variables(size, word):
    """Each reads the one before it, and nothing reads the last."""
    chained = {f"sv{n}": f"sv{n - 1}" if n else f'"{word}"' for n in range(size)}
    flow = b.row_generator("source") >> b.transformer("idle", variables=chained) >> b.peek("peek")
    return [b.job("Idle", flow)]


def activities(size, word):
    def activity(n):
        if n % 2:
            return b.command(f"step{n}", f"/opt/etl/{word}.sh '#pServer#' {n}")
        return b.job_activity(f"step{n}", "Load0", {"pServer": f'"{word}{n}"', "pGone": "pServer"})

    steps = [part for n in range(size) for part in (b.ok(), activity(n))][1:]
    sequence = b.sequence("Long", in_turn(steps), parameters=PARAMETERS, restartable=False, handle_failures=False)
    return [sequence, load(0, word)]


def load(number, word):
    flow = b.seq_file("source", f"/data/{word}.csv") >> b.oracle("target", table="S.T", server="#pServer#")
    return b.job(f"Load{number}", flow, parameters=PARAMETERS)


def shared(size, word):
    """One table, file, connection and parameter set, which half of the jobs read and the others write."""
    common = b.parameter_set("psCommon", {"Dir": f"/data/{word}", "Server": "DWH"}, {"prod": {"Dir": "/prod"}})

    def job(number):
        ends = [b.data_set("file", "#psCommon.Dir#/all.ds"), b.oracle("table", table="S.T", server="#pServer#")]
        return b.job(f"Job{number}", in_turn(ends[:: 1 if number % 2 else -1]), parameters=[common, *PARAMETERS])

    return [common, *map(job, range(size))]


def callers(size, word):
    calls = (b.job_activity("run", "Load0", {"pServer": f'"{word}{n}"', "pPassword": "pPassword"}) for n in range(size))
    return [load(0, word), *[b.sequence(f"Run{n}", call, parameters=PARAMETERS) for n, call in enumerate(calls)]]


def query(size, word):
    branch = "SELECT A, B FROM S.T{0:05} WHERE A > {0:05} AND B <> '{1}'\n"
    count = size // len(f"UNION ALL {branch.format(0, word)}")
    sql = "UNION ALL ".join(branch.format(number, word) for number in range(count))
    return [b.job("Query", b.oracle("source", sql=sql) >> b.data_set("target", "/data/o.ds"), parameters=PARAMETERS)]


SHAPES = {
    chain: 500,
    fan: 500,
    columns: 5000,
    parameters: 1500,
    variables: 1000,
    activities: 1000,
    shared: 5000,
    callers: 1000,
    query: 1_000_000,
}


def run(command, paths):
    sys.argv[1:] = [word.format(**paths) for word in COMMANDS[command].split()]
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        dsmigrate()


def seconds(command, paths):
    """In a copy of this process, so that the imports are done and no command fills a cache for the next."""
    process = multiprocessing.get_context("fork").Process(target=run, args=(command, paths))
    before = os.times()
    process.start()
    process.join()
    after = os.times()
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{spent:.2f}" if process.exitcode in (0, 1) else f"exit {process.exitcode}"


@contextlib.contextmanager
def exports(shape, size, export_format, commands):
    """Two versions of a shape, which differ in one word, and a place for output."""
    with tempfile.TemporaryDirectory() as scratch:
        words = ("old", "new") if "diff" in commands else ("old",)
        paths = {word: b.write(Path(scratch, word), export_format, *shape(size, word)) for word in words}
        yield paths | {"out": Path(scratch, "out")}


def measure(shape, size, export_format, commands):
    with exports(shape, size, export_format, commands) as paths:
        return [seconds(command, paths) for command in commands]


def warm_up(export_format, commands):
    with exports(query, 200, export_format, commands) as paths:
        for command in commands:
            with contextlib.suppress(SystemExit):
                run(command, paths)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    shapes = {shape.__name__: shape for shape in SHAPES}
    for option, names in {"--shapes": shapes, "--formats": b.WRITERS, "--only": COMMANDS}.items():
        parser.add_argument(option, type=lambda text: text.split(","), default=list(names))
    parser.add_argument("--scale", type=float, default=1, help="a factor for every size")
    given = parser.parse_args()
    print(f"| Shape | Size | Format | {' | '.join(given.only)} |\n{'|---' * (3 + len(given.only))}|")
    for export_format in given.formats:
        commands = [command for command in given.only if (command, export_format) != ("convert", "nextgen")]
        warm_up(export_format, commands)
        for name in given.shapes:
            size = int(SHAPES[shapes[name]] * given.scale)
            half, whole = (measure(shapes[name], each, export_format, commands) for each in (size // 2, size))
            cells = [f"{first} / {second}" for first, second in zip(half, whole, strict=True)]
            print(f"| {name} | {size} | {export_format} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
