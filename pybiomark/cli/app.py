"""The `pybiomark` command."""

import atexit
import gc
import importlib
import pkgutil
import sys
import warnings
from typing import Annotated, Any

import typer

from pybiomark._core.errors import PybiomarkError
from pybiomark.cli import commands
from pybiomark.cli.long_jobs import as_long_job

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _module in pkgutil.iter_modules(commands.__path__):
    _source = importlib.import_module(f"{commands.__name__}.{_module.name}")
    app.command()(as_long_job(getattr(_source, _module.name)))


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from pybiomark._core.version import __version__

        print(f"pybiomark {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """From cohorts to a small gene panel that holds up on the next sample."""


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def main() -> None:
    """Run the command line. A problem that the user can mend ends in one message and status 1."""
    warnings.showwarning = _show_warning
    # The collector's searches through imported libraries, on the way and at the end, take a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except PybiomarkError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: out of memory. Use fewer workers (--jobs 1), or fewer genes.")
