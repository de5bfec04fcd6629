"""One repository under two names in a private vault, because two machines each named it before they met."""

from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import icloud
from vault_core.notes import layout, page
from vault_core.notes.layout import Project
from vault_core.scope import naming
from vault_core.scope.resolve import Scope
from vault_core.session import vaults
from vault_core.state import registry, todo
from vault_features.switching import copying


def _agreed_names(vault: Path) -> dict[str, str]:
    """The name that both machines agree on, for each project here that has the other."""
    known = registry.load()
    entries = known["projects"].items() if str(vault) in known["personal"] else ()
    own = {key: entry for key, entry in entries if str(vault) in entry["names"] and not entry["subfolder"]}
    names = {key: naming.listed_name(str(vault), entry["origin"]) for key, entry in own.items()}
    return {key: name for key, name in names.items() if name not in ("", own[key]["names"][str(vault)])}


def merge(core: Vaultline, vault: Path) -> None:
    """Move this machine's notes under that name."""
    for key, name in _agreed_names(vault).items():
        scope = Scope("/")
        scope.become(key)
        names = scope.registry["projects"][key]["names"]
        old, names[str(vault)] = Project(vault, names[str(vault)]), name
        scope.vault, scope.name, scope.shared = str(vault), name, False
        with core.locked() as sessions:
            notes = copying.missing([old], Project(vault, name))
            copying.copy(sessions, notes, scope)
            gone = [note.path for note in notes]
            if not (any(vars(page.read(old)).values()) or icloud.is_evicted(vault / old.page)):
                gone.append(old.page)
            todo.commit(vault, gone)
            for path in gone:
                vaults.put_in_place(vault, path, None)
            layout.remove_empty_folders(old)
