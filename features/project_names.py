"""Finds the project that a person means by a name, part of one, or its number in `list`."""

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.notes.portfolio import folder_of, projects
from vault_core.scope import remotes
from vault_core.state import registry


def pick(wanted: str, *, whole: bool = False) -> Project:
    """By name or number, then unless it must be `whole` by prefix and substring, in any letter case."""
    everything, words = projects(), wanted.strip().casefold()
    numbered, may_be_part = dict(enumerate(everything, 1)), not (whole or words.isdigit())
    for matches in (
        lambda _, name: name == words,
        lambda number, _: str(number) == words,
        lambda _, name: may_be_part and name.startswith(words),
        lambda _, name: may_be_part and words in name,
    ):
        found = {n: project for n, project in numbered.items() if matches(n, project.name.casefold())}
        if len(found) > 1 and len({project.name for project in found.values()}) == 1:
            # One project that has changed vaults.
            found = {number: project for number, project in found.items() if folder_of(project)} or found
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            listed = ", ".join(f"{n} {p.name} ({folders.with_tilde(str(p.vault))})" for n, p in found.items())
            raise VaultlineError(f"{wanted!r} could be: {listed}", "give the number")
    raise VaultlineError(f"no project is called {wanted!r}", "`vaultline list` shows them all")


def likely_duplicates() -> list[tuple[str, str]]:
    """Pairs of projects with one remote or one first commit, the newer first. Forks are among them."""
    known, seen, found = registry.load(), dict[tuple[str, str], str](), []
    for entry in known["projects"].values():
        if name := entry["names"].get(registry.vault_of(entry)):
            addresses = (known["addresses"].get(remote, remote) for remote in registry.remotes_of(entry))
            signs = filter(None, [entry.get("root", ""), *map(remotes.key, addresses)])
            others = {seen.setdefault((sign, entry["subfolder"]), name) for sign in signs} - {name}
            found += [(name, other) for other in sorted(others)]
    return found
