"""A project's name in a vault. Hooks import this."""

import os

from vault_core.base import files, folders
from vault_core.scope.checkout import normalise_remote

_UNSAFE = '/\\:*?"<>|#^[]`%'


def clean(name: str) -> str:
    """A name that is one folder on any system, and can stand in a wikilink."""
    if not name.isascii():
        import unicodedata

        name = unicodedata.normalize("NFC", name)
    name = "".join(char if char.isprintable() and char not in _UNSAFE else "-" for char in name)
    return name.encode()[:120].decode(errors="ignore").strip(". -") or "project"


def listed_remotes(vault: str, name: str) -> list[str]:
    """The remotes in a project page's front matter, read by words, as hooks have no time for YAML."""
    page, remotes, inside = os.path.join(vault, "projects", f"{name}.md"), [], False
    try:
        text = "" if os.path.islink(page) else files.read_text(page, 16384).lstrip()
    except OSError:  # such as a page in iCloud that cannot be downloaded
        return []
    for line in text[3:].partition("\n---")[0].splitlines() if text.startswith("---") else ():
        if line[:1].isalpha():
            key, _, line = line.partition(":")
            inside = key.strip().lower() in ("remote", "remotes")
        for item in line.split(",") if inside else ():
            if "/" in (word := item.strip(" \t-[]'\"")):
                remotes.append(normalise_remote(word) if ":" in word else word.removesuffix(".git"))
    return remotes


def listed_name(vault: str, *addresses: str) -> str:
    """The project whose page lists one of these remotes, in any of its forms."""
    if not any(addresses):
        return ""
    from vault_core.base import copies
    from vault_core.scope import remotes

    wanted = set(map(remotes.key, addresses))
    pages = copies.project_pages(vault, files.names(os.path.join(vault, "projects")))
    return next((name for name in pages if wanted & set(map(remotes.key, listed_remotes(vault, name)))), "")


def free_name(vault: str, folder: str, remote: str, taken: list[str]) -> str:
    """The folder's name, with a suffix only when another project has it. Notes with no page are adopted."""
    plain = "home" if folder == os.path.realpath(folders.home()) else os.path.basename(folder)
    base = clean(plain.removesuffix(".git"))
    owner = os.path.basename(os.path.dirname(remote or folder))
    # Letter case is ignored: on macOS two spellings are one folder.
    spelled = {name.lower(): name for name in files.names(os.path.join(vault, "chats"))}
    for candidate in (base, clean(f"{base}-{owner}")):
        name = spelled.get(candidate.lower(), candidate)
        if name.lower() not in map(str.lower, taken) and not listed_remotes(vault, name):
            return name
    return f"{base}-{folders.name_for(remote or folder)[-6:]}"
