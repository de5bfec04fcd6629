"""A session's note, written by a model through the user's own Claude Code.

    events -> passages, facts -> lines -> digest -> client -> answer, checked by grounding -> a `Draft`

The draft is saved first, and no hook waits for the call. Only paths, hashes, numbers and code names can be
checked against the session; the model's other claims cannot.
"""
