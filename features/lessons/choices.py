"""What the user does with lessons: remember, accept, dismiss, share and forget. Under the queue lock."""

import dataclasses
import os

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.notes.layout import Project
from vault_core.redact import PRIVATE, REDACTED, redact
from vault_core.redact.colleagues import masked
from vault_core.scope.resolve import Scope
from vault_core.session import effects, notefile, readings, reports, vaults
from vault_core.session.model import Session
from vault_core.state import problems, todo
from vault_features.lessons import caching, lesson, library
from vault_features.lessons.lesson import LONGEST_RULE, Lesson
from vault_features.lessons.store import Store


def remember(scope: Scope, text: str, session_id: str = "", *, by_user: bool, team: bool = False) -> Lesson:
    """Add a rule. Unless it is `by_user`, it is only proposed."""
    if scope.is_no_project():
        raise VaultlineError("this folder is not a project", "run this in the project's own folder")
    text = lesson.one_line(readings.hidden_by(session_id).redact(text) if session_id else redact(text))
    if text in ("", PRIVATE, REDACTED):
        raise VaultlineError("there is no rule to remember", "give it in words, such as 'Never edit dist/'")
    if len(text) > LONGEST_RULE:
        raise VaultlineError(f"a rule has at most {LONGEST_RULE} characters", "shorten it, or use CLAUDE.md")
    rule = Lesson(text, source="user" if by_user else "claude", sessions=[session_id] if session_id else [])
    if team:
        _require_fit_to_share(scope, rule)
    store = Store(scope.key)
    store.add(rule, again=by_user)
    if by_user:
        store.ledger.accepted.add(rule.hash)
    _save_and_refresh(store)
    if team:
        share(scope, rule)
    return next((found for found in Store(scope.key).all() if found.hash == rule.hash), rule)


def rule_typed(session: Session, words: list[str], was_off: bool) -> None:
    """The arguments of a /vault:remember that the transcript shows a human to have typed."""
    team = "--team" in (*words[:1], *words[-1:])
    if team:
        words = words[1:] if words[0] == "--team" else words[:-1]
    try:
        if was_off or not session.is_recorded:
            raise VaultlineError("this session is off the record", "type /vault:on first")
        remember(notefile.scope_of(session), " ".join(words), session.id, by_user=True, team=team)
    except (VaultlineError, OSError) as error:
        cause = reports.cause_of(error)
        problems.tell_once(str(problems.Problem(f"Vaultline did not add your rule: {cause}", cause.hint)))


def accept(key: str, found: Lesson) -> None:
    store = Store(key)
    store.ledger.accepted.add(found.hash)
    _save_and_refresh(store)


def dismiss(key: str, found: Lesson) -> None:
    """Its private file goes. A team's file or a line of the project's page is not the user's alone."""
    store = Store(key)
    store.ledger.dismissed |= {found.hash, found.likeness}
    store.ledger.accepted.discard(found.hash)
    store.save()
    for own in store.own():
        if own.hash == found.hash:
            files.remove(own.path)
    _save_and_refresh(store)


def _require_fit_to_share(scope: Scope, found: Lesson) -> None:
    if not scope.shared:
        raise VaultlineError(
            "this project has no team vault", "share it first, with `vaultline scope shared`"
        )
    words = f"{found.error}\n{found.text}"
    if masked(redact(words), folders.home()) != words:
        raise VaultlineError(
            "the lesson holds a secret, an e-mail address, a card number or your home folder",
            "reword it without that, then share it again",
        )


def share(scope: Scope, found: Lesson) -> None:
    """Its copy has a name of its own and is never rewritten, so two people's lessons cannot conflict."""
    _require_fit_to_share(scope, found)
    store = Store(scope.key)
    if not found.shared_copies:
        project = vaults.prepare(scope, scope.vault, shared=True)
        path = f"{library.folder_of(project)}/{found.name}-{os.urandom(3).hex()}.md"
        copy = dataclasses.replace(found, source="", sessions=[], author=vaults.user_of(project.vault).name)
        store.ledger.shared.setdefault(found.hash, []).append(f"{project.vault}/{path}")
        store.save()
        vaults.write(project.vault, path, lesson.render(copy).encode(errors="replace"))
        todo.commit(project.vault, [path])
    accept(scope.key, found)


def files_of(project: Project, *, everyone: bool) -> list[str]:
    """What `forget_all` removes."""
    paths = []
    for store in map(Store, library.keys_of(project)):
        paths += [found.path for found in store.own()]
        paths += [path for copies in store.ledger.shared.values() for path in copies if files.stamp(path)]
    if everyone:
        paths += [f"{project.vault}/{path}" for path in _in_vault(project)]
    return list(dict.fromkeys(paths))


def _in_vault(project: Project) -> list[str]:
    return [path for path, _ in layout.markdown_files(project.vault, library.folder_of(project))]


def forget_all(project: Project, *, everyone: bool) -> None:
    for store in map(Store, library.keys_of(project)):
        for key in list(store.ledger.shared):
            store.unshare(key)
        for found in store.own():
            store.remove(found)
        if everyone and store.team == project and (paths := _in_vault(project)):
            effects.remove(project, paths, [])
        store.save()
        caching.refresh(store, tell_of_losses=False)


def _save_and_refresh(store: Store) -> None:
    store.save()
    caching.refresh(store)
