"""What a file's name says about its being a copy of another. Hooks import this, so there is no `re`."""

import os

# Only a sync tool writes these: ours, Syncthing's, and those of older ownCloud and Nextcloud clients.
_CONFLICT_MARKS = (".conflict-", ".sync-conflict-", "_conflict-")
# In brackets: Dropbox, Nextcloud and Obsidian Sync; Dropbox for letter case; Seafile.
_CONFLICT_WORDS = ("conflicted copy", "case conflict", "sfconflict")
# OneDrive adds the computer's name. These are how the names that systems choose begin.
_COMPUTERS = ("-DESKTOP-", "-LAPTOP-", "-MacBook", "-iMac")


def original(name: str) -> str:
    """The name, given without `.md`, less a sync tool's conflict mark."""
    if "conflict" not in name.lower():
        return name
    for mark in _CONFLICT_MARKS:
        before, _, after = name.partition(mark)
        if len(after) >= 8 and not after[:8].strip("0123456789abcdef"):  # a hash or a date
            name = before
    before, _, after = name.rpartition(" (")
    if before and any(words in after.lower() for words in _CONFLICT_WORDS):
        return original(before)
    return name


def is_conflict_copy(name: str) -> bool:
    return original(name) != name


def possible_original(name: str) -> str:
    """Also less what iCloud, OneDrive or a file manager adds: "a 2", "a (1)", "a copy", "a-DESKTOP-1B".

    People choose such names too, so the caller needs another sign that the file is a copy.
    """
    name = original(name)
    for computer in _COMPUTERS:
        name = name.partition(computer)[0]
    while True:
        before, _, last = name.rpartition(" ")
        last = last.strip("()").lower()
        is_number = last.isdigit() and len(last) < 3  # a year is none
        if not (before and (is_number or last in ("copy", "-"))):
            return name
        name = before


def project_pages(vault: str, file_names: list[str]) -> list[str]:
    """The projects among the files of `projects/`. A copy of a page has no folder of notes of its own."""
    names = [name[:-3] for name in file_names if name.endswith(".md")]
    known = set(names)

    def is_copy(name: str) -> bool:
        other = possible_original(name)
        return other != name and other in known and not os.path.isdir(os.path.join(vault, "chats", name))

    return [name for name in names if not (is_conflict_copy(name) or is_copy(name))]
