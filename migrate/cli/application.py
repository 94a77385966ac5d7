"""The application, and how every command ends."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Annotated

import typer

from dsmigrate import __version__

FOUND, FAILED, INTERRUPTED = 1, 2, 130

app = typer.Typer(
    name="dsmigrate",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # They can print local variables, and so passwords.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="""\b
Examples:
  dsmigrate demo
  dsmigrate assess exports/
  dsmigrate report exports/ -o report.html
  dsmigrate fix exports/ -o fixed/""",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"dsmigrate {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Assess, repair and plan the move from legacy IBM DataStage to DataStage NextGen.

    Works offline on DSX, XML, ISX and NextGen exports. It never changes them, and never prints a password.
    """


def command[**Arguments](*examples: str) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """Register a command. What a user can put right ends in one line on standard error, not in a traceback."""

    def register(function: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(function)
        def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
            from dsmigrate.model import DsmigrateError

            try:
                function(*arguments, **keywords)
            except DsmigrateError as error:
                finish([str(error)])
            except OSError as error:
                finish([f"{error.filename or 'output'}: {error.strerror or error}"])
            except MemoryError:
                finish(["there is not enough memory; try --workers 1, or fewer files at once"])
            except KeyboardInterrupt:
                say("interrupted; no unfinished output was kept")
                raise typer.Exit(INTERRUPTED) from None

        lines = "".join(f"\n  dsmigrate {function.__name__} {example}".rstrip() for example in examples)
        return app.command(epilog=f"\b\nExamples:{lines}")(guarded)

    return register


@contextmanager
def guarded_process() -> Iterator[None]:
    """What only the whole process can see to: its streams, a request to stop, and a fault of our own."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A scheduler's timeout cleans up as Ctrl-C does.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # `nohup` has it ignored.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        elif stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    gc.disable()  # `engine.workers` collects where it pays.
    try:
        yield
    except SystemExit as ending:
        # Its traceback holds the results. Freeing millions of objects one by one would only delay the exit.
        vars(ending)["kept"] = ending
        gc.freeze()
        raise
    except Exception as error:  # Python would exit 1, which means findings, and its traceback may quote a password.
        from dsmigrate.model.errors import OUR_FAULT, fault_of

        is_output = isinstance(error, OSError)
        say(f"error: output: {error}" if is_output else f"error: {OUR_FAULT} ({fault_of(error)})")
        sys.exit(FAILED)
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Already dealt with. Python would otherwise try again as it exits, with a traceback.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(message: str) -> None:
    from dsmigrate.output.wording import one_line

    with suppress(OSError):  # The exit code must still tell.
        print(one_line(message), file=sys.stderr)


def finish(problems: Iterable[str], found: bool = False, notes: Iterable[str] = ()) -> None:
    """Exit 2 after any problem, else 1 if the command found what it looks for."""
    for note in notes:
        say(f"note: {note}")
    problems = list(problems)
    for problem in problems:
        say(f"error: {problem}")
    raise typer.Exit(FAILED if problems else FOUND if found else 0)
