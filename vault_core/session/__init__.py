"""A session's life.

`machine.step` holds every rule, and `owner.Owner` is the one place that saves a session and carries out what
the machine asks for. All else here gathers facts and hands them to an owner as events.
"""
