"""Past sessions: notes from the transcripts that Claude Code still holds, and full transcripts on request."""
