"""`harken study`: a researcher's own concerns and topics."""

import typer

from harken.cli.study import concerns, labels, topics

_study = typer.Typer(no_args_is_help=True, help="Ask your own questions of policies and reviews, by labelling a few.")
for module in (concerns, topics, labels):
    _study.add_typer(module.commands)

commands = typer.Typer()
commands.add_typer(_study, name="study")
