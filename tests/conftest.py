from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout. Tests that ask for it are skipped where it is absent."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared beside the checkout")
    return folder


@pytest.fixture(scope="session")
def demo_workspace(tmp_path_factory):
    """The demo, through the real models. Copy it before changing it."""
    from typer.testing import CliRunner

    from harken.cli import app

    root = tmp_path_factory.mktemp("demo") / "workspace"
    result = CliRunner().invoke(app, ["demo", "-w", str(root)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return root
