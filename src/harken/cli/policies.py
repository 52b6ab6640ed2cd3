"""`harken policies`, `search`, `changes` and `crosscheck`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from harken.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

commands = typer.Typer()


@commands.command()
def policies(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Text, Markdown, HTML, PDF or DOCX files, tables, or folders of them."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    app: Annotated[str | None, typer.Option(metavar="NAME", help="The app, for policies that name none.")] = None,
    sector: Annotated[str | None, typer.Option(metavar="NAME", help="The sector, for policies that name none.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a table's dates, such as 01/02/2026.")
    ] = None,
) -> None:
    """Add privacy policies, code them against the concerns and write the report.

    APP/DATE.ext is a dated version of that app's policy. With no PATH, analyses the workspace again.
    """
    from harken import operations
    from harken.cli.policy_summary import show_added, show_policy_summary
    from harken.cli.terminal import announce_report, showing_progress
    from harken.policies.ingest import PolicyOptions

    with showing_progress() as progress:
        added = operations.add_policies(workspace, paths or [], PolicyOptions(app, sector, date_order), progress)
    show_added(added)
    show_policy_summary(workspace)
    announce_report(operations.write_report(workspace))
