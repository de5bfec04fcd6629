"""Hands the features to the core. Each is imported only when it is called, as most turns need none."""

from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import files, folders
from vault_core.notes.layout import Project
from vault_core.session import reports
from vault_core.session.features import Features, Listener
from vault_core.session.model import Session
from vault_core.session.owner import Sessions
from vault_core.state import problems
from vault_features import daily_import, finishing, upgrade
from vault_features.conversations import keeping, store


def _listeners() -> list[Listener]:
    from vault_features.lessons import learning

    return [keeping, learning]


def _session_starts(session: Session) -> None:
    from vault_features.lessons import learning

    learning.session_starts(session)


def _rule_typed(session: Session, words: list[str], was_off: bool) -> None:
    from vault_features.lessons import choices

    choices.rule_typed(session, words, was_off)


def _scope_changed(project: Project, folder: str) -> None:
    from vault_features.lessons import learning

    learning.scope_changed(project)
    _refresh_native_memory(project, folder)


def _refresh_native_memory(project: Project, folder: str, *, create: bool = False) -> None:
    from vault_features.native_memory import topic

    if problem := topic.refresh(project, folder, create=create):
        problems.tell_once(problem)


def _text_withdrawn(project: Project, folder: str) -> None:
    from vault_features.lessons import learning

    store.discard_indexes()
    learning.notes_withdrawn(project)
    _refresh_native_memory(project, folder)


def _finish(patience: float) -> None:
    with reports.contained("conversations", "Old conversations were not removed"):
        keeping.tidy(at_once=patience > 0)
    finishing.finish_all(core, patience)
    daily_import.run_if_due(core)


def _pages_received(vault: Path) -> None:
    from vault_features import duplicate_projects

    duplicate_projects.merge(core, vault)


def _before_other_work(sessions: Sessions) -> None:
    upgrade.convert(sessions)
    if files.stamp(folders.state("merge.json")):
        from vault_features.merging import joining

        with reports.contained("merge", "A merge of two projects is not finished", joining.plan_path()):
            joining.finish(sessions)


core: Vaultline = Vaultline(
    Features(
        listeners=_listeners,
        text_withdrawn=_text_withdrawn,
        words_saved=lambda project, folder: _refresh_native_memory(project, folder, create=True),
        scope_changed=_scope_changed,
        session_starts=_session_starts,
        rule_typed=_rule_typed,
        pages_received=_pages_received,
        session_over=finishing.session_over,
        waiting_sessions=finishing.waiting_sessions,
        finish=_finish,
    ),
    _before_other_work,
)
