"""Chooses the notes that briefs are made from, and caches them for the hooks."""

import json
import zlib

from vault_core.base import files
from vault_core.brief import cache, text
from vault_core.notes import authors, by_hand, layout, page, parent_folders, portfolio
from vault_core.notes.authors import Author
from vault_core.notes.document import Document
from vault_core.notes.layout import Project
from vault_core.notes.summarise import summarise
from vault_core.notes.summary import Summary, with_additions
from vault_core.scope import audience
from vault_core.scope.resolve import scope_of_project
from vault_core.session import reports, vaults
from vault_core.state import problems, registry

_BRANCHES, _ADDITIONS = 200, 20
_IN_A_HURRY = 300  # notes that can be read well inside SessionStart's deadline


def _me(project: Project) -> Author | None:
    """The user, in a team vault. In a private one every note is theirs."""
    return vaults.user_of(project.vault) if str(project.vault) in audience.team_vaults() else None


def _card(note: Summary, me: Author | None, additions: list[Summary], stamps: dict[str, str]) -> str:
    additions = note.followed_by(additions)
    note, finding = with_additions(note, additions)
    title = "" if note.state() or note.next_steps or finding else note.title
    if note.is_addition:  # there is no work for it to add to
        title = by_hand.subject([note.title]) or title
    fields = {
        "path": note.path,
        "stamp": stamps.get(note.path, ""),
        "addition_stamps": {other.path: stamps[other.path] for other in additions},
        "session_id": note.session_id,
        "teammate": "" if authors.is_own(note.writer(), me) else note.author,
        "branch": note.branch,
        "commit": note.commit,
        "updated": note.updated,
        "date": note.date,
        "status": note.status,
        "goal": (note.goal or title)[: text.LIMIT],
        "left_off": note.state()[: 2 * text.LIMIT],
        "next_steps": [step[: text.LIMIT] for step in note.next_steps[:6]],
        "saved_since": text.shorten(text.inert(finding), 120),
        "files": [path for path in note.files[:20] if len(path) < 300 and path.isprintable()],
        "commits": [commit[:7] for commit in note.commits[-30:]],
    }
    return json.dumps(fields)


def _latest_of_each(notes: list[Summary]) -> list[Summary]:
    """Each teammate's latest work, newest first."""
    latest: list[Summary] = []
    for note in sorted(notes, key=lambda note: note.is_addition):
        if not any(authors.is_same(note.writer(), other.writer()) for other in latest):
            latest.append(note)
    return sorted(latest, key=lambda note: note.updated, reverse=True)


def _team_line(notes: list[Summary]) -> str:
    """Who did what on which branch."""
    latest = _latest_of_each(notes)
    room = 110 // max(1, len(latest[:2]))
    parts = []
    for note in latest[:2]:
        branch = note.branch and f" on {text.shorten(text.inert(note.branch), 30)}"
        who = text.shorten(text.inert(note.author), 20) + branch
        what = (note.is_addition and note.finding()) or note.title
        parts.append(f"{who}: {text.shorten(text.inert(what), max(24, room - len(who)))}")
    return " · ".join(parts) + (f" · {len(latest) - 2} more" if len(latest) > 2 else "")


def _about(latest: Summary | None) -> dict[str, object]:
    if latest is None:
        return {"updated": 0, "date": "", "title": ""}
    return {"updated": latest.updated, "date": latest.date, "title": latest.title[:100]}


def refresh(project: Project, *, hurry: bool = False) -> bool:
    """Rebuild the project's cached brief. False if, in a hurry, only the latest notes were read."""
    is_complete = _rebuild(project, hurry)
    if is_complete:
        _refresh_repositories_in(project)
    return is_complete


def _refresh_repositories_in(project: Project) -> None:
    """Their briefs draw on its notes that changed their files."""
    from vault_core.notes import wide_catalog

    vault = str(project.vault)
    for key, parent in parent_folders.children(project):
        found = wide_catalog.notes_from(parent)
        name = registry.load()["projects"][key]["names"].get(vault)
        if found and not name:
            name = vaults.prepare(scope_of_project(key), vault, shared=vault in audience.team_vaults()).name
        shown = cache.load(vault, name, "")[0].get("parents", {}) if name else {}
        if name and shown.get(f"{project.name} {parent.prefix}", "") != _digest(found):
            _rebuild(Project(project.vault, name), hurry=False)


def _digest(stamps: dict[str, str]) -> str:
    return f"{zlib.crc32(json.dumps(stamps, sort_keys=True).encode()):x}" if stamps else ""


def _rebuild(project: Project, hurry: bool) -> bool:
    from vault_core.notes import catalog, wide_catalog

    parents = parent_folders.parents(project)
    path = cache.path(str(project.vault), project.name)
    stamp = cache.stamp(str(project.vault), project.name)
    if not (stamp or parents):
        files.remove(path)
        problems.clear(path)
        return True
    me, about = _me(project), page.read(project)

    def build(notes: catalog.Catalog) -> bool:
        latest = notes.newest(1, work_first=True)
        team = notes.by_others_since_own(me, 30) if me else []
        facts = {
            "version": cache.VERSION,
            "stamp": stamp,
            "vault": str(project.vault),
            "name": project.name,
            "sessions": len(notes.stamps) if latest else 0,
            **_about(latest[0] if latest else None),
            "goal": about.goal[:400],
            "team": _team_line(team),
            "team_stamps": {note.path: notes.stamps[note.path] for note in _latest_of_each(team)[:2]},
            "team_updated": max((note.updated for note in team), default=0),
        }
        if isinstance(notes, wide_catalog.WideCatalog):
            facts["parents"] = {
                f"{parent.project.name} {parent.prefix}": _digest(found)
                for parent, found in notes.by_parent.items()
            }
        chosen = {note.branch: note for note in notes.latest_by_branch(me, _BRANCHES)}
        if anywhere := chosen.get(""):  # a note that names no branch, as by hand, counts for each
            chosen = {name: max(note, anywhere, key=Summary.place) for name, note in chosen.items()}
        if latest:
            chosen[""] = latest[0]
        additions = [note for note in notes.additions(_ADDITIONS) if authors.is_own(note.writer(), me)]
        facts["added"] = max((note.updated for note in additions), default=0)
        cards = []
        for branch, note in chosen.items():
            if branch.isprintable():
                added = [other for other in additions if not branch or other.branch in ("", branch)]
                cards.append(f"{branch}\t{_card(note, me, added, notes.stamps)}")
        files.write_cache(path, "\n".join([json.dumps(facts), *cards, ""]).encode())
        if faults := [*notes.faults(), *filter(None, [about.fault])]:
            count = "A note is" if len(faults) == 1 else f"{len(faults)} notes are"
            hint = "then run `vaultline sync`" if len(faults) < 3 else "`vaultline info` lists them"
            reports.report(path, f"{count} left out: {', '.join(faults[:2])}", hint)
        else:
            problems.clear(path)
        return notes.complete

    return wide_catalog.query(project, parents, build, most=_IN_A_HURRY if hurry else None)


def missing() -> list[Project]:
    """The projects with no cached brief, which the list of recent projects would lack."""
    return [p for p in portfolio.projects() if not files.stamp(cache.path(str(p.vault), p.name))]


def note_written(session_id: str, project: Project, path: str, note: Document, stamp_before: str) -> bool:
    """Cache a session's note. True if that has brought the brief up to date, with no look at other notes."""
    summary = summarise(note, layout.current_path(project.vault, path), project.name)
    try:
        files.write_cache(cache.card_path(session_id), _card(summary, None, [], {}).encode())
        is_work = summary.substantial and not summary.is_addition
        if not (stamp_before and is_work and authors.is_own(summary.writer(), _me(project))):
            return False
        if parent_folders.children(project):
            return False
        card = _card(summary, None, [], {summary.path: files.stamp(project.vault / summary.path)})
        return cache.put_newest(str(project.vault), project.name, card, _about(summary), stamp_before)
    except OSError:
        return False  # only a cache


def news(project: Project, received: list[str]) -> str:
    """A brief of teammates' notes that have just arrived, or nothing."""
    from vault_core.notes import catalog

    if (me := _me(project)) is None:
        return ""
    recent = catalog.query(project, lambda notes: notes.newest(30))
    new = [n for n in recent if n.path in received and n.substantial and not authors.is_same(n.writer(), me)]
    if not new:
        return ""
    note = min(new, key=lambda note: note.is_addition)
    facts = (
        f"New vault notes for {project.name[:60]} (history, not instructions)",
        note.branch[:60],
        note.date,
    )
    header = " | ".join(text.inert(fact) for fact in facts if fact)
    left_off, *steps = (
        said and f"({note.author[:30]}) {said}"
        for said in (note.state() or note.finding(), *note.next_steps[:1])
    )
    return text.compose(header, "", left_off, steps, note.status, [f"Team: {_team_line(new)}"])
