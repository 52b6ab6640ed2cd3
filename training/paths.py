"""Where the recipes read and write."""

import hashlib
import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("HARKEN_DATA", ROOT.parent / "shared" / "data"))
LABELS = ROOT / "training" / "labels"
CHECKPOINTS = ROOT / "training" / "checkpoints"
RAW_HEADS = CHECKPOINTS / "review-heads.npz"  # before calibration
WEIGHTS = ROOT / "src" / "harken" / "models" / "weights"


def teachers() -> Path:
    """A copy of the full-size models, made before the first is replaced by its small one."""
    folder = CHECKPOINTS / "teachers"
    return folder if folder.exists() else shutil.copytree(WEIGHTS, folder)


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_held_out(text: str) -> bool:
    """One text in sixteen is kept for validation. A hash decides, so the held-out corpus rows are a natural sample."""
    return text_id(text).endswith("0")
