"""Finding a row of a table over several turns (docs/phrases.md)."""

from pygrapheme.dialog.conversation import Dialog, Prompt
from pygrapheme.dialog.directory import Directory, Row
from pygrapheme.dialog.joint import JointDecision

__all__ = ["Dialog", "Directory", "JointDecision", "Prompt", "Row"]
