"""The files that may be searched and shown: a vault's markdown, and the lessons of its projects."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from vault_core.base import copies, files, folders
from vault_core.notes import layout, portfolio, versions
from vault_features.conversations import store
from vault_features.search.filters import Filters
from vault_features.search.sections import Passage

if TYPE_CHECKING:
    from vault_features.search.passages import Entry

LINK = "link"  # in place of a stamp, as links are never followed


def project_of(file: str) -> str:
    """The project that a file belongs to by its place."""
    top, _, rest = file.partition("/")
    if top == "projects":
        return rest.partition("/")[0] if "/" in rest else copies.original(rest[:-3])
    return rest.partition("/")[0] if top == "chats" and "/" in rest else ""


def in_vault(vault: Path, project: str | None) -> dict[str, str]:
    """The stamp of each markdown file, by its path in the vault. Other projects' folders are passed over."""
    found = versions.without_superseded(_walk(vault, "", Filters(project)))
    found.pop("CLAUDE.md", None)  # our guide to the vault
    return found


def _walk(vault: Path, folder: str, wanted: Filters) -> Iterator[tuple[str, str]]:
    try:
        with os.scandir(vault / folder) as listing:
            entries = list(listing)
    except OSError:
        return
    for entry in entries:
        name = entry.name
        if name[0] == "." or name == "node_modules" or not name.isprintable():
            continue
        is_markdown = name[-3:].lower() == ".md"
        if is_markdown and entry.is_file(follow_symlinks=False):
            try:
                yield folder + name, files.stamp_of(entry.stat())
            except FileNotFoundError:
                continue
        elif entry.is_dir(follow_symlinks=False):
            if wanted.admits(project_of(f"{folder}{name}/")):
                yield from _walk(vault, f"{folder}{name}/", wanted)
        elif entry.is_symlink() and (is_markdown or os.path.isdir(entry)):
            yield folder + name + ("" if is_markdown else "/"), LINK


def stamps_of_the_rest(vault: Path) -> list[str]:
    """Of conversations and lessons. We only ever replace a conversation, which its folder's stamp shows."""
    own_lessons = layout.markdown_files(Path(folders.private_vault()), "lessons")
    return [
        files.stamp(store.folder_for(vault)),
        files.stamp(store.folder()),
        files.stamp(folders.state("lessons")),
        *(stamp for _, stamp in own_lessons),
    ]


def is_lesson(vault: Path, file: str) -> bool:
    """Its file does not say whether a lesson still stands. A folder of the user's own may have that name."""
    if not file.startswith("lessons/") or file.count("/") != 2:
        return False
    return (vault / "projects" / f"{file.split('/')[1]}.md").exists()


def lessons(vault: Path, name: str | None) -> dict[str, Entry]:
    """Those that stand and that may be shown beside this vault's notes, by their absolute paths."""
    from vault_features.lessons import library  # these need PyYAML, which a warm search does not
    from vault_features.search.passages import Entry

    found, is_private = {}, store.folder_for(vault) == store.folder()
    for project in portfolio.projects_in(vault):
        if not Filters(name).admits(project.name) or not (is_private or portfolio.folder_of(project)):
            continue
        for lesson in library.of_project(project):
            if lesson.source != "page" and (is_private or not lesson.is_private):
                title = f"{'Proposed' if lesson.status == 'proposed' else 'Known'} {lesson.kind}"
                text = f"“{lesson.error}”: {lesson.text}" if lesson.error else lesson.text
                found[lesson.path] = Entry(
                    title, lesson.date, [Passage("lesson", text)], f"lesson {lesson.id}", project.name
                )
    return found
