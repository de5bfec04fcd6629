"""Claude Code's transcripts, as typed events. Nothing outside this package knows the shape of a record.

    lines -> records -> typed, senders, tools, mcp, subagents, forks -> stream    events, not redacted
    shell -> fold -> turns -> reading                                             a small redacted state

`stream.events` reads a whole transcript, and `reading.catch_up` reads only what is new since the last read.
"""
