"""What people put right. Each correction is a line in a log that the views apply, so no analysis ever undoes one."""

from harken.corrections.findings import set_finding
from harken.corrections.log import Edit, undo
from harken.corrections.reviews import mark_not_privacy, merge_themes, move_issue, rename_theme

__all__ = ["Edit", "mark_not_privacy", "merge_themes", "move_issue", "rename_theme", "set_finding", "undo"]
