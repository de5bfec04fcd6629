"""From a folder to its project and vault, by the consent rules. It writes nothing. Hooks import this.

A clone that has had no session may need a closer look, which `recognise` takes.
"""

import os

from vault_core.base import files, folders
from vault_core.scope import checkout as checkouts
from vault_core.scope import marker as markers
from vault_core.scope import naming
from vault_core.state import registry as registries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vault_core.state.registry import Choice, Entry, Registry


class Scope:
    """Where the notes of sessions in `folder` go. `problem` says why a marker or choice was set aside.

    `as_marked` takes the marker's folder for the project before it is accepted, for `vaultline scope`.
    """

    def __init__(self, folder: str, registry: "Registry | None" = None, *, as_marked: bool = False) -> None:
        folder = os.path.realpath(folder)
        self.registry = registry or registries.load()
        self.checkout = checkouts.find(folder)
        if self.checkout.is_jj and self._was_plain_project(folder):
            self.checkout = checkouts.Checkout(folder)
        self.marker = markers.find(folder, self.checkout)
        self.origin, self.stamp = self.checkout.origin(), self.checkout.stamp()
        self.addresses = self._addresses([self.origin])
        self._identities: dict[str, object] = {}
        self._find_project(folder, as_marked)
        self.off = any(map(self.is_within, filter(registries.is_off, self.registry["projects"].values())))
        self._choose_vault()

    def _was_plain_project(self, folder: str) -> bool:
        """The first release took a jj workspace for a plain folder. Such a project keeps its settings."""
        above = set(folders.upwards(folder, self.checkout.root)) - {self.checkout.main}
        entries = self.registry["projects"].values()
        plain = (entry for entry in entries if not (entry["commit"] or entry["origin"]))
        return any(above.intersection(entry["paths"]) for entry in plain)

    def _addresses(self, written: list[str]) -> list[str]:
        """The real addresses. One with a full host name also counts as written: ssh may use a mirror."""
        known = self.registry["addresses"]
        real = [known.get(remote, remote) for remote in written if remote]
        return list(dict.fromkeys(real + [remote for remote in written if "." in remote.partition("/")[0]]))

    def _choose_vault(self) -> None:
        self.vault, self.shared, self.problem = folders.private_vault(), False, ""
        if self.entry and (choice := self.entry["choice"]):
            self._follow_choice(choice)
        elif self.marker:
            self._follow_marker(self.marker)
        self.name = self.name_in(self.vault)

    def _find_project(self, folder: str, as_marked: bool) -> None:
        """The nearest folder that was made a project of its own, else the checkout. A submodule is one."""
        in_git = bool(self.checkout.git_dir)
        marker = self.marker
        marked = marker.folder if marker and (as_marked or self._needs_no_answer(marker)) else ""
        for parent in folders.upwards(folder, self.checkout.root if in_git else "/"):
            if parent != folder and _is_no_project(parent):
                break
            self._use_folder(parent)
            if parent == marked or (self.entry and self.entry["choice"]):
                return
        self._use_folder(self.checkout.root)

    def _use_folder(self, folder: str) -> None:
        in_git = bool(self.checkout.git_dir)
        self.folder = folder
        self.subfolder = folder[len(self.checkout.root) :].strip("/") if in_git else ""
        self.main = self.checkout.main if in_git else folder
        self.remotes = self._remotes_of(folder)
        projects = self.registry["projects"]
        self.entry = self._own_entry(
            [entry for entry in projects.values() if entry["subfolder"] == self.subfolder]
        )
        self.key = next((key for key, entry in projects.items() if entry is self.entry), "")
        if self.entry and self.origin.startswith("/"):  # a clone of a clone
            self.remotes = self._listed_remotes(self.entry)

    def _own_entry(self, entries: "list[Entry]") -> "Entry | None":
        """A folder stays in the project that it was in, even if another one has its remote."""
        if known := next(filter(self.is_known_clone, entries), None):
            return known
        here = [entry for entry in entries if self._is_still_at(entry)]
        return here[-1] if here else registries.strictest(self.with_same_remote(entries))

    def is_known_clone(self, entry: "Entry") -> bool:
        return entry.get("clones", {}).get(self.main) == [self.stamp, self.origin]

    def _is_still_at(self, entry: "Entry") -> bool:
        """For a folder with no git, one that has just gained git or a remote, or one with no stamp yet."""
        if self.origin and entry["origin"]:
            return self.main in entry["paths"] and self.origin in registries.remotes_of(entry)
        if not self.is_at(entry):
            return False
        if not self.checkout.git_dir:
            return not (entry["origin"] and os.path.isdir(self.folder))
        if entry["origin"]:
            return False
        if stamps := [clone[0] for clone in entry.get("clones", {}).values() if clone[0]]:
            return self.stamp in stamps
        return entry["commit"] in ("", self.checkout.head()[1]) or self.checkout.has_commit(entry["commit"])

    def with_same_remote(self, entries: "list[Entry]") -> "list[Entry]":
        if not (self.origin and entries):
            return []
        from vault_core.scope import remotes

        own = set(map(remotes.key, self.addresses))
        theirs = (map(remotes.key, self._addresses(registries.remotes_of(entry))) for entry in entries)
        return [entry for entry, keys in zip(entries, theirs, strict=True) if own.intersection(keys)]

    def is_at(self, entry: "Entry") -> bool:
        return self.main in entry["paths"] or self._identity(self.main) in map(self._identity, entry["paths"])

    def _identity(self, folder: str) -> object:
        if folder not in self._identities:
            self._identities[folder] = folders.identity(folder)
        return self._identities[folder]

    def is_within(self, entry: "Entry") -> bool:
        """Whether this is that project, or a part of it."""
        if entry is self.entry:
            return True
        if not self.checkout.git_dir:
            return any(folders.is_inside(self.folder, path) for path in entry["paths"])
        if entry["commit"] and self._lies_in(entry):
            return True
        if not folders.is_within(f"/{self.subfolder}", f"/{entry['subfolder']}"):
            return False
        has_own_project = self.entry and self.subfolder == entry["subfolder"]
        return not has_own_project and self._own_entry([entry]) is entry

    def _lies_in(self, entry: "Entry") -> bool:
        """A repository inside that one, or that one itself under a remote that is still new to us."""
        for path in (os.path.join(path, entry["subfolder"]).rstrip("/") for path in entry["paths"]):
            is_inside = folders.is_within(self.folder, path) and not _is_no_project(path)
            if is_inside and (self.folder != path or self.entry is None):
                return True
        return False

    def _remotes_of(self, folder: str) -> list[str]:
        """What a project page lists for a project in this folder."""
        return [address + folder[len(self.checkout.root) :] for address in self.addresses]

    def _listed_remotes(self, entry: "Entry") -> list[str]:
        return [f"{address}/{self.subfolder}".rstrip("/") for address in self._addresses([entry["origin"]])]

    @property
    def remote(self) -> str:
        return self.remotes[0] if self.remotes else ""

    def _needs_no_answer(self, marker: markers.Marker) -> bool:
        """The default, or an accepted vault that already lists this repository."""
        if marker.fault or not marker.shared:
            return marker.restates_default()
        remotes = registries.chosen_vaults(self.registry, shared=True).get(marker.vault)
        if not remotes or folders.overlap(marker.vault, folders.private_vault()):
            return False
        if checkouts.vault_remote(marker.vault) not in remotes:
            return False
        return bool(naming.listed_name(marker.vault, *self._remotes_of(marker.folder)))

    def _follow_choice(self, choice: "Choice") -> None:
        marker, vault = self.marker, choice["vault"]
        if vault == folders.private_vault():
            return
        if not choice["shared"]:
            self.vault = vault  # if its disk is away, sessions wait for it
        elif is_away(vault, self.registry):
            self._refuse(f"the vault {folders.with_tilde(vault)} is missing", "scope shared PATH")
        elif self.is_no_project():
            self._refuse("this folder is not a project, so it cannot be shared", "scope private")
        elif folders.overlap(vault, folders.private_vault()):
            self._refuse(f"{folders.with_tilde(vault)} holds your private notes", "scope shared PATH")
        elif checkouts.vault_remote(vault) != choice["remote"]:
            self._refuse(f"the remote of {folders.with_tilde(vault)} has changed", "scope shared")
        elif marker and marker.fault:
            self._refuse(f"{markers.NAME} {marker.fault}", "scope shared")
        elif (
            marker and marker.shared and marker.vault != vault and marker.vault_text not in choice["markers"]
        ):
            self._refuse(f"{markers.NAME} now names another vault", "scope shared")
        else:
            self.vault, self.shared = vault, True

    def _follow_marker(self, marker: markers.Marker) -> None:
        """Anyone who can commit can write a marker, so it is ignored whole until the user accepts it."""
        if marker.fault:
            self._refuse(f"{markers.NAME} {marker.fault}", "scope")
        elif self._needs_no_answer(marker):
            self.vault, self.shared = marker.vault, marker.shared
        elif marker.shared and folders.is_inside(marker.vault, folders.private_vault()):
            self._refuse(f"{markers.NAME} cannot share your private vault", "scope shared PATH")
        elif marker.shared and not os.path.isdir(marker.vault):
            self._refuse(f"the team vault that {markers.NAME} names is missing", "scope shared URL")
        else:
            command = "scope shared" if marker.shared else "scope private"
            self._refuse(f"you have not accepted the vault that {markers.NAME} names", command)

    def _refuse(self, reason: str, command: str) -> None:
        self.problem = f"Notes go to your private vault: {reason}. To fix it, run `vaultline {command}`."

    def name_in(self, vault: str) -> str:
        if self.entry and vault in self.entry["names"]:
            return self.entry["names"][vault]
        taken = [entry["names"].get(vault, "") for entry in self.registry["projects"].values()]
        folder = os.path.join(self.main, self.subfolder).rstrip("/")
        return naming.listed_name(vault, *self.remotes) or naming.free_name(vault, folder, self.remote, taken)

    def become(self, key: str) -> None:
        """Stand for a known project, when its folder has since moved or gone."""
        entry = self.entry = self.registry["projects"][key]
        self.marker = self.marker if key == self.key else None  # else it is another project's
        self.key, self.main, self.subfolder = key, entry["paths"][-1], entry["subfolder"]
        self.remotes = self._listed_remotes(entry)
        self.off |= registries.is_off(entry)
        self._choose_vault()

    def is_no_project(self) -> bool:
        return _is_no_project(self.folder)


def scope_of_project(key: str) -> Scope:
    """For a project in the registry, wherever its folders are."""
    scope = Scope("/")
    scope.become(key)
    return scope


def _is_no_project(folder: str) -> bool:
    """Home and the folders above it have their sessions saved, but are nobody's project."""
    home = os.path.realpath(folders.home())
    return folders.is_within(home, folder) or folders.is_same(folder, home)


def is_away(vault: str, registry: "Registry") -> bool:
    """Whether a vault's disk is not there. Only a plain ~/vault that is gone is made anew."""
    if os.path.isdir(vault):
        return vault in registry["used"] and files.is_empty(vault)  # an empty mount point
    return vault != folders.private_vault() or os.path.islink(os.path.join(folders.home(), "vault"))


def working_folder(here: str, launched: str) -> str:
    """Without git, a session that has moved into a subfolder keeps its project."""
    if launched and folders.is_within(here, launched) and not checkouts.find(here).git_dir:
        return launched
    return here
