"""Claude Code's transcripts, as typed events. Nothing outside this package knows the shape of a record.

`stream.events` reads a whole transcript, `stream.advance` reads on from a cursor, and `lines.first_cwd` says
where a session began. Events are not redacted.
"""
