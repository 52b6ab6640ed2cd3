"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_WORKSPACE = Path("harken-workspace")
WorkspaceOption = Annotated[Path, typer.Option("--workspace", "-w", metavar="DIR", help="The workspace folder.")]
