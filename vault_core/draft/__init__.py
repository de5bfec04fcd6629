"""Drafts a note from a reading, with no model. docs/drafting.md says how; `compose.compose` is the way in."""
