"""The work that is done under the queue lock: take the jobs, write the notes, refresh the briefs."""

import errno
from pathlib import Path

from vault_core.base import files, folders
from vault_core.notes import parent_folders
from vault_core.notes.layout import Project
from vault_core.scope import audience, enrol
from vault_core.scope.resolve import Scope
from vault_core.session import briefs, intake, machine, observing, readings, recording, reports, writing
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import jobs, problems, todo
from vault_core.transcript.reading import Reply

MAX_ATTEMPTS = 8  # workers that died on one session, after which only its next turn or `sync` retries it
_ROUNDS = 20


def drain(sessions: Sessions, *, everything: bool = False) -> None:
    """`everything` also lets running sessions' notes be committed, and looks for missed sessions."""
    for folder in Path(folders.claude("projects")).glob("*/") if everything else ():
        with reports.contained(str(folder), "Missed sessions could not be looked for", folder):
            intake.adopt_missed(sessions, folder)
    for _ in range(_ROUNDS):
        starts, replies = _take_jobs(sessions)
        for owner in sorted(sessions.live(), key=lambda o: (o.session.attempts, -o.session.active)):
            do_what_is_due(owner, replies.get(owner.session.id), everything=everything)
        refresh_briefs(sessions, starts)
        if not jobs.waiting():
            break
    readings.prune()


def _take_jobs(sessions: Sessions) -> tuple[dict[str, Session], dict[str, Reply | None]]:
    """Start jobs stay in the queue until their brief is ready: that is what their hook waits for."""
    starts: dict[str, Session] = {}
    replies: dict[str, Reply | None] = {}
    files.remove_unfinished(folders.state("queue"), older_than=60)  # a killed hook's, and not redacted
    for path in jobs.waiting():
        try:
            if not (job := intake.parse(path)):
                reports.log("dropped a hook's input that was not a valid payload")
            elif job.event == jobs.FETCH:
                todo.ask_for_sync(job.cwd)
            else:
                owner = intake.take(sessions, job)
                replies[job.session_id] = job.reply() or replies.get(job.session_id)
                if job.event == jobs.START:
                    starts[path] = owner.session
                    continue
        except Exception as error:
            if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise  # its record cannot be written, so the job must stay
            reports.log("dropped a job", error)
        files.remove(path)
    return starts, replies


def do_what_is_due(owner: Owner, reply: Reply | None = None, *, everything: bool = False) -> None:
    """For one live session. A failure is reported, and holds up no other."""
    recording.notice_crash(owner)
    session = owner.session
    is_due = session.ended or everything or session.is_idle()
    is_behind = observing.transcript_size(session) != session.read and (is_due or not session.pid)
    if not (session.dirty or session.owed or is_behind or session.ended or (is_due and session.uncommitted)):
        return
    what = f"A note for {folders.with_tilde(session.vault or folders.private_vault())} is not saved yet"
    if session.attempts >= MAX_ATTEMPTS and not everything:
        reports.report(session.id, f"{what}: its transcript cannot be read in time")
        return
    with reports.contained(session.id, what):
        update_note(owner, reply, is_due=is_due, is_over=session.ended or session.is_idle())


def update_note(
    owner: Owner, reply: Reply | None = None, *, is_due: bool = False, is_over: bool = False
) -> None:
    """Bring the session's note up to date, and if it `is_due`, let it leave."""
    try:
        # Counted before the work, so that a session that kills its worker goes to the back of the line.
        owner.record(machine.noted(attempts=owner.session.attempts + 1, dirty=True))
        observed = writing.read(owner, reply)
        for folder in observed.turned_off:
            recording.turn_project_off(owner.sessions, folder)
        if observed.typed_on and observing.is_project_off(owner.session):
            problems.tell_once("This whole project is still off the record. Type /vault:on --project.")
        writing.write(owner, observed)
        if is_due:
            writing.hand_on(owner, is_over=is_over)
    except BaseException:
        owner.record(machine.noted(attempts=0))
        raise
    owner.record(machine.noted(attempts=0, dirty=False))


def refresh_briefs(sessions: Sessions, starts: dict[str, Session] | None = None) -> None:
    """First in a hurry, for the hooks that wait, then in full."""
    if not (starts or sessions.changed):
        return
    with reports.contained("brief", "The brief could not be prepared"):
        try:
            for session in (starts or {}).values():
                sessions.changed.update(_on_start(sessions, session))
            projects, sessions.changed = sessions.changed, set()
            unfinished = [project for project in projects if not briefs.refresh(project, hurry=True)]
            for session in (starts or {}).values():
                sessions.features.session_starts(session)
        finally:
            for path in starts or ():
                files.remove(path)
        for project in unfinished:
            briefs.refresh(project)


def _on_start(sessions: Sessions, session: Session) -> list[Project]:
    """A start fetches its own vault, and tries again whatever has failed. Returns the briefs to refresh."""
    scope = Scope(session.folder)
    project = Project(Path(scope.vault), scope.name)
    if audience.may_push(scope.vault):
        todo.ask_for_sync(scope.vault)
    todo.ask_again()
    review_holds(sessions)
    if session.transcript:
        intake.adopt_missed(sessions, Path(session.transcript).parent)
    if not (project.vault / project.notes).is_dir():
        parents = parent_folders.parents(project, scope.main)
        return [project, *(parent.project for parent in parents), *briefs.missing()]
    if scope.key:
        enrol.claim_name(scope, scope.vault)
    return [project]


def review_holds(sessions: Sessions) -> None:
    """A hold ends when its vault is back, or when its project is no longer shared."""
    for owner in sessions.held():
        owner.record(*observing.consent_changes(owner.session))
        if owner.session.dirty:
            do_what_is_due(owner)


def read_all_turns(sessions: Sessions) -> None:
    """Read every live session's turns, also those that have not ended in a hook yet."""
    for owner in sessions.live():
        owner.record(machine.noted(dirty=True))
        do_what_is_due(owner)
