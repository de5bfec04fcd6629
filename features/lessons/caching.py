"""Writes what the hooks read, as finished lines. Under the queue lock."""

import json
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.brief import cache as briefs
from vault_core.brief.text import inert, shorten
from vault_core.notes import catalog
from vault_core.state import problems
from vault_features import user_settings
from vault_features.lessons import cache, ledger, library, matching, opening, reasons
from vault_features.lessons.lesson import Lesson
from vault_features.lessons.library import Library

LONGEST_HINT, LONGEST_ERROR = 300, 80
FREQUENT_AGE = 30  # a fix whose error has not come up for this many sessions is no longer given at the start
NEWEST_NOTES = 2000
_IN_A_HURRY = 300  # changed notes that are read, as a start may be waiting
_KEPT_SESSIONS = 100  # in the record of what was given
_SHORTEST_ERROR = 6


def refresh(known: Library, *, tell_of_losses: bool = True) -> None:
    """The rules and fixes."""
    key = known.key
    places = filter(None, (known.own_place, known.place_in(known.vault)))
    sources = [ledger.path(key), folders.config("config.toml")]
    sources += [str(p.vault / path) for p in places for path in (library.folder_of(p), p.page)]
    stamp, lessons = cache.stamp(sources), known.current()
    active = [found for found in lessons if found.status == "active"]
    fixes = [fix for fix in active if len(fix.error) >= _SHORTEST_ERROR] if _wants_hints() else []
    # Where several fit an output, the hook takes the first: the most exact, then the most recently needed.
    fixes.sort(key=lambda fix: (-len(fix.error), -len(fix.sessions), fix.age))
    rules = [_item(rule, f"- {inert(rule.text)}") for rule in active if rule.kind == "rule"]
    if tell_of_losses:
        _tell_of_lost_rules(known, {rule["id"] for rule in rules})
    fields = {
        "sources": sources,
        "stamp": stamp,
        "rules": rules,
        "fixes": _frequent(fixes),
        "proposals": [
            {"id": found.id, "text": found.text} for found in lessons if found.status == "proposed"
        ],
    }
    _write(key, cache.OPENING, json.dumps({"version": cache.VERSION} | fields))
    hints = [_item(fix, _hint(fix)) | {"error": matching.plain(fix.error)} for fix in fixes]
    _write(key, cache.FIXES, json.dumps({"version": cache.VERSION, "fixes": hints}) if hints else "")


def _wants_hints() -> bool:
    try:
        settings = user_settings.load()
    except VaultlineError:
        return True  # the worker reports a broken file, and the defaults hold
    return settings is None or settings.hints


def _write(key: str, part: str, text: str) -> None:
    if text:
        files.write_cache(cache.path(key, part), text.encode(errors="replace"))
    else:
        files.remove(cache.path(key, part))


def _source(path: str) -> dict[str, str]:
    return {"path": path, "stamp": files.stamp(path), "settings": user_settings.stamp()}


def _item(found: Lesson, line: str) -> dict[str, str]:
    return {"id": found.id, "line": line, "text": found.text, "readers": found.readers} | _source(found.path)


def _error(fix: Lesson) -> str:
    return f'"{shorten(inert(fix.error), LONGEST_ERROR)}"'


def _hint(fix: Lesson) -> str:
    start = f"Known fix for {_error(fix)}, from {inert(fix.date) or 'an earlier session'} {cache.HISTORY}: "
    return start + shorten(inert(fix.text), LONGEST_HINT - len(start))


def _frequent(fixes: list[Lesson]) -> list[dict[str, str]]:
    """One step often mends several errors. It is given once, with the commonest of them."""
    alike: dict[tuple[str, str], list[Lesson]] = {}
    best = {(fix.error, fix.readers): fix for fix in reversed(fixes)}
    for fix in sorted(best.values(), key=lambda fix: -len(fix.met_in)):
        if fix.age < FREQUENT_AGE:
            alike.setdefault((fix.text, fix.readers), []).append(fix)
    counted = [(len({s for fix in group for s in fix.met_in}), group[0]) for group in alike.values()]
    counted.sort(key=lambda pair: -pair[0])
    return [
        _item(fix, f"- {_error(fix)} ({count} sessions since {inert(fix.date)}): {inert(fix.text)}")
        for count, fix in counted[:20]
        if count > 1
    ]


def _tell_of_lost_rules(known: Library, kept: set[str]) -> None:
    before = opening.rule_ids(known.key)
    for lost in before - kept - {key[:12] for key in known.ledger.dismissed}:
        problems.tell_once(
            f"Vaultline: rule {lost} is no longer given to Claude, as it was changed or removed. "
            "`vaultline lessons` shows what is left."
        )


def refresh_reasons(key: str) -> None:
    """A line that says what they were made from, then one for each file, under its base name."""
    known = Library(key)
    project = known.place_in(known.vault)
    if not (project and _wants_hints() and (project.vault / project.notes).is_dir()):
        _write(key, cache.REASONS, "")
        return
    settings = user_settings.stamp()
    stamp = f"{cache.VERSION} {briefs.stamp(known.vault, project.name)} {settings} {bool(known.team)}\n"
    if files.read_text(cache.path(key, cache.REASONS), len(stamp)) == stamp:
        return
    notes, is_complete = catalog.query(
        project, lambda notes: (notes.newest(NEWEST_NOTES), notes.complete), most=_IN_A_HURRY
    )
    lines = [stamp if is_complete else "\n"]
    for reason in reasons.by_file(notes):
        note, name = reason.note, Path(reason.file).name
        start = f"{reason.label} about {inert(name)[:60]}, from {inert(note.date)[:10]} {cache.HISTORY}: "
        line = start + shorten(inert(reason.text), LONGEST_HINT - len(start))
        item = {"id": folders.name_for(reason.text)[-12:], "line": line, "file": reason.file}
        item |= {"session_id": note.session_id, "readers": known.vault if known.team else ""}
        lines.append(f"{name}\t{json.dumps(item | _source(str(project.vault / note.path)))}\n")
    _write(key, cache.REASONS, "".join(lines))


def prune(key: str) -> None:
    paths = [cache.given_path(key, name) for name in files.names(cache.given_path(key))]
    for path in sorted(paths, key=files.modified)[:-_KEPT_SESSIONS]:
        files.remove(path)
