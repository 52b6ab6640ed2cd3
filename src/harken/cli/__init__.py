"""The command line: parse, call, print. Commands import what they need when they run, so that help is instant."""

import io
import os
import sys
from typing import Annotated

import typer

from harken.cli import apps, demo, edit, fetch, outputs, policies, report, reviews, study, train
from harken.errors import HarkenError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (demo, reviews, policies, fetch, report, outputs, edit, apps, study, train):
    app.add_typer(module.commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"harken {version('harken')}")
        raise typer.Exit


@app.callback()
def _harken(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """What users say about privacy, what companies say, and where the two disagree."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a character is no reason to stop
    try:
        app()
    except BrokenPipeError:  # as in `harken export reviews -o - | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (HarkenError, OSError) as error:
        from harken.cli.terminal import printable

        typer.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(1)
