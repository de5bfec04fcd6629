"""Finds the project that a person means by a name, part of one, or its number in `list`."""

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.notes.portfolio import folder_of, projects


def pick(wanted: str) -> Project:
    """By exact name, number in the list, prefix, then substring, in any letter case."""
    everything, words = projects(), wanted.strip().casefold()
    numbered = dict(enumerate(everything, 1))
    for matches in (
        lambda _, name: name == words,
        lambda number, _: str(number) == words,
        lambda _, name: name.startswith(words) and not words.isdigit(),
        lambda _, name: words in name and not words.isdigit(),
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
