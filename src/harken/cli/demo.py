"""`harken demo`."""

import typer

from harken.cli.options import DEFAULT_WORKSPACE, WorkspaceOption

commands = typer.Typer()


@commands.command()
def demo(workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Analyse a bundled sample of invented reviews and policies, and open the report."""
    from harken import operations
    from harken.cli.policy_results import show_top_leads
    from harken.cli.review_summary import show_review_summary
    from harken.cli.terminal import announce_report, say, showing_progress
    from harken.demo import DEMO_POLICIES, DEMO_REVIEWS
    from harken.policies.ingest import PolicyOptions
    from harken.sources.reviews import ReadOptions

    say("The demo's apps, reviews and policies are all invented.", "dim")
    with showing_progress() as progress:
        operations.add_reviews(workspace, [DEMO_REVIEWS], ReadOptions(), progress=progress)
        operations.add_policies(workspace, [DEMO_POLICIES], PolicyOptions(), progress)
    show_review_summary(workspace)
    show_top_leads(workspace)
    announce_report(operations.write_report(workspace), open_it=True)
