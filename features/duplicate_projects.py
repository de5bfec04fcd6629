"""One repository under two names in a private vault, because two machines each named it before they met."""

from pathlib import Path

from vault_core.base import files
from vault_core.notes import layout, page
from vault_core.notes.layout import Project
from vault_core.scope import naming
from vault_core.scope.resolve import Scope
from vault_core.session import outbox, switching
from vault_core.state import registry


def found(vault: Path) -> dict[str, str]:
    """The name that both machines agree on, for each project here that has the other."""
    known = registry.load()
    entries = known["projects"].items() if str(vault) in known["personal"] else ()
    own = {key: entry for key, entry in entries if str(vault) in entry["names"] and not entry["subfolder"]}
    names = {key: naming.listed_name(str(vault), entry["origin"]) for key, entry in own.items()}
    return {key: name for key, name in names.items() if name not in ("", own[key]["names"][str(vault)])}


def merge(vault: Path) -> None:
    """Move this machine's notes under that name. Under the queue lock."""
    for key, name in found(vault).items():
        scope = Scope("/")
        scope.become(key)
        names = scope.registry["projects"][key]["names"]
        old, names[str(vault)] = Project(vault, names[str(vault)]), name
        scope.vault, scope.name = str(vault), name
        notes = switching.missing([old], Project(vault, name))
        switching.copy(notes, scope)
        gone = [note.path for note in notes] + [old.page] * (not any(vars(page.read(old)).values()))
        outbox.add(vault, gone, due=True)
        for path in gone:
            files.remove(layout.inside(vault, path))
        layout.remove_empty_folders(old)
