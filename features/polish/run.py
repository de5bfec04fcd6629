"""Has a model write one session's note. On any failure the draft stands."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from vault_core.api import Vaultline
from vault_core.notes.draft import Draft
from vault_core.session import machine, observing, readings, reports, writing
from vault_core.session.model import Session, Written
from vault_core.session.owner import Owner
from vault_features.config import Config
from vault_features.lessons import learning
from vault_features.polish import answer, client, digest, ledger, successor
from vault_features.polish.digest import Digest


@dataclass(frozen=True)
class Request:
    """What would be sent for a session, and the state of it that the answer will fit."""

    session: Session
    draft: Draft
    digest: Digest


def _current(own: Owner | None) -> Draft | None:
    """Under the queue lock: its draft, with consent decided for every turn. None if nothing may be sent."""
    if own is None or not own.session.is_recorded or observing.is_project_off(own.session):
        return None
    seen = writing.read(own)
    writing.write(own, seen)
    has_note = own.session.is_recorded and own.find_note() is not None
    return writing.draft_of(own.session, seen.reading) if has_note else None


def _still_fits(own: Owner | None, request: Request) -> bool:
    """The user may have turned the session off or forgotten it meanwhile. If it has only gone on, it fits."""
    if _current(own) is None or own is None:
        return False
    return (own.session.off, own.session.tried) == (request.session.off, request.session.tried)


def prepare(core: Vaultline, session_id: str) -> Request | None:
    """None for a passing question, and for a session with nothing new since its note was written."""
    with core.locked() as sessions:
        if not (draft := _current(own := sessions.get(session_id))) or own is None:
            return None
        session = own.session
    written = session.written
    if not draft.substantial or session.tried == writing.fingerprint(draft):
        return None
    made = digest.of_transcript(
        Path(session.transcript),
        root=writing.root_of(session),
        hidden=readings.hidden_by(session.id),
        off=session.off,
        forked_at=readings.forked_at(session),
        written=written.note if written else None,
        since=written.last_turn if written else 0,
    )
    return Request(session, draft, made) if made.text else None


def send(core: Vaultline, request: Request, config: Config) -> bool:
    """Make the call and write its note. True if it was written. Raises what `client.ask` does."""
    session_id = request.session.id
    with core.locked() as sessions:
        if not _still_fits(sessions.get(session_id), request):
            return False
    raw = note = None
    try:
        raw = client.ask(request.digest, config)
        note = answer.check(raw, request.digest, request.draft, readings.hidden_by(session_id)).note
        if not note:
            ledger.record(failure="no sentence of the model's note passed the check")
    except client.UnusableError:
        pass  # the ledger has the reason
    with core.locked() as sessions:
        if not _still_fits(own := sessions.get(session_id), request) or own is None:
            return False
        own.record(machine.noted(tried=writing.fingerprint(request.draft)))
        if note:
            _write(own, note, request)
            learning.propose(own.session, answer.lessons(raw, request.digest, readings.hidden_by(session_id)))
    return note is not None


def try_once(core: Vaultline, session_id: str, config: Config) -> bool:
    """True if it is worth trying again. `status` tells why the draft stands, if it does."""
    with reports.contained("polish", "A note was not polished"):
        try:
            if request := prepare(core, session_id):
                send(core, request, config)
        except client.TemporaryError:
            return True
        except client.CallError as error:
            ledger.record(failure=str(error))
        except ledger.LimitError:
            pass
    return False


def _write(own: Owner, note: Draft, request: Request) -> None:
    # Where a person took over, new wording would bring back the items that they replaced or deleted.
    kept = request.draft if own.session.written is None else own.session.written.note
    note = dataclasses.replace(note, **{key: getattr(kept, key) for key in own.session.seen.dismissed})
    written = Written(
        note, request.digest.last_turn, request.session.read, writing.fingerprint(request.draft)
    )
    own.record(machine.model_wrote(written))
    if _current(own) == request.draft:  # a session that has gone on is published when it ends
        writing.hand_on(own)
    own.record(machine.noted(attempts=0, dirty=False))
    successor.tell(own.session)
