"""Converts, once, what the first release left waiting. Its records and its registry are read as they are."""

import time

from vault_core.base import files, folders, quickjson
from vault_core.session import machine, observing
from vault_core.session.owner import Sessions
from vault_core.state import problems, session_files, store, todo
from vault_features import finishing

_OLD_QUEUES = ("outboxes", "exchanges", "afterwards")


def convert(sessions: Sessions) -> None:
    """Under the queue lock. The queues are looked for every time, as an old worker may have outlived us."""
    if not files.stamp(folders.state("converted")):
        _convert_sessions(sessions)
        store.mark(folders.state("converted"), True)
    if not any(files.stamp(folders.state(name)) for name in _OLD_QUEUES):
        return
    import shutil

    for name in files.names(folders.state("outboxes")):
        if box := quickjson.load(folders.state("outboxes", name)):
            (todo.commit if box["due"] else todo.commit_with_first_note)(box["vault"], box["paths"])
    for name in files.names(folders.state("exchanges")):
        if vault := files.read_text(folders.state("exchanges", name)):
            todo.ask_for_sync(vault)
    for session_id in files.names(folders.state("afterwards")):
        finishing.put(session_id, finishing.Finishing(session_id, time.time()))
    for name in _OLD_QUEUES:
        shutil.rmtree(folders.state(name), ignore_errors=True)


def _convert_sessions(sessions: Sessions) -> None:
    for owner in sessions.live():
        session, stored = owner.session, session_files.peek(owner.session.id)
        if session.watched:
            continue
        # Its hooks were running all along.
        size = observing.transcript_size(session)
        last = machine.hook_ran("end" if session.ended else "turn", session.active, size, session.pid)
        owner.record(machine.hook_ran("start", session.active, 0, session.pid), last)
        if stored.get("off_with_project"):  # the project's own state now says that
            owner.record(machine.turned_on(size))
    for name in files.names(folders.state("problems")):  # each that still holds is found again
        if name.startswith("partly withdrawn"):
            problems.tell_once(files.read_text(folders.state("problems", name)).partition("\n")[0])
        files.remove(folders.state("problems", name))
    for held in filter(None, map(sessions.get, files.names(session_files.hold_path()))):
        held.record(machine.showed_private(observing.private_place(held.session)))
