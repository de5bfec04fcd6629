"""A session's note, written by a model through the user's own Claude Code.

events -> passages, facts -> lines -> digest -> client -> answer, checked by grounding -> a `Draft`
"""
