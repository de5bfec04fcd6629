"""What each project's brief is made from, cached. Hooks import this.

A file holds a line of facts about the project, then a line for each branch: its name, a tab, and the card of
the note to show there. The card with no name is for any other branch. A hook parses two lines of it.
"""

import time

from vault_core.base import files, folders, quickjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]

VERSION = 1


def path(vault: str, name: str) -> str:
    return folders.cache("briefs", folders.name_for(f"{vault}/{name}"))


def card_path(session_id: str) -> str:
    """A running session's card of its own note, for after a compaction."""
    return folders.cache("cards", session_id)


def stamp(vault: str, name: str) -> str:
    """Changes when a note is added, replaced or removed, or the project's page is edited."""
    places = (f"chats/{name}", f"chats/{name}/unpublished", f"projects/{name}.md")
    return " ".join([files.stamp(f"{vault}/{place}") for place in places]).strip()


def _line(text: str, start: int) -> "Fields":
    try:
        return quickjson.parse(text[start : text.find("\n", start)])
    except ValueError:
        return {}


def load(vault: str, name: str, branch: str) -> "tuple[Fields, Fields, bool]":
    """The project's facts, the card for this branch, and whether they are up to date."""
    text = files.read_text(path(vault, name))
    facts = _line(text, 0)
    if facts.get("version") != VERSION:
        return {}, {}, not stamp(vault, name)
    found = text.find(f"\n{branch}\t") + 1 or text.find("\n\t") + 1
    card = _line(text, text.index("\t", found) + 1) if found else {}
    if facts["sessions"] and not card:
        return facts, {}, False
    # An edit in place leaves the folder's stamp as it is, so each note that is quoted is checked too.
    quoted = facts.get("team_stamps", {}) | card.get("addition_stamps", {})
    if card:
        quoted[card["path"]] = card["stamp"]
    is_edited = any(files.stamp(f"{vault}/{note}") != known for note, known in quoted.items())
    return facts, card, not is_edited and facts["stamp"] == stamp(vault, name)


def put_newest(vault: str, name: str, card: str, about: "Fields", stamp_before: str) -> bool:
    """Put in the card of the user's latest work, which is shown on its branch whatever other notes say.

    `stamp_before` is from before its note was rewritten. False if the whole cache has to be made again.
    """
    import json

    first, _, rest = files.read_text(path(vault, name)).partition("\n")
    try:
        facts, new = quickjson.parse(first), quickjson.parse(card)
        cards = dict(line.split("\t") for line in rest.splitlines())
        latest = quickjson.parse(cards[""])
        is_current = facts["version"] == VERSION and facts["stamp"] == stamp_before
        is_newest = (new["updated"], new["path"]) >= (latest["updated"], latest["path"])
        if not (is_current and is_newest and facts["added"] < new["updated"] < time.time() + 60):
            return False
    except (ValueError, KeyError):
        return False
    branches = {"", new["branch"]}
    others = [other for branch, other in cards.items() if branch not in branches]
    has_left_a_branch = any(quickjson.quote(new["session_id"]) in other for other in others)
    counts_for_every_branch = others and not new["branch"]
    if has_left_a_branch or counts_for_every_branch or new["branch"] not in cards:
        return False
    lines = [f"{branch}\t{card if branch in branches else other}\n" for branch, other in cards.items()]
    facts |= about | {"stamp": stamp(vault, name)}
    files.write_cache(path(vault, name), "".join([json.dumps(facts), "\n", *lines]).encode())
    return True


def recent_projects(limit: int) -> "list[Fields]":
    texts = (
        files.read_text(folders.cache("briefs", name), 8192) for name in files.names(folders.cache("briefs"))
    )
    found = [
        facts for text in texts if (facts := _line(text, 0)).get("version") == VERSION and facts["sessions"]
    ]
    found.sort(key=lambda facts: facts["updated"], reverse=True)
    by_name: dict[str, Fields] = {}  # a project that has changed vaults is in both
    for facts in found:
        if files.stamp(f"{facts['vault']}/chats/{facts['name']}"):
            by_name.setdefault(facts["name"], facts)
    return list(by_name.values())[:limit]
