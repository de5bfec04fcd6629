"""What git says has happened since a note was written. Hooks import this."""

import os

from vault_core.base import files
from vault_core.brief import text
from vault_core.scope.checkout import TRUNKS, Checkout

_MOST = 100
_SECONDS = 0.2  # for each call of git, which usually takes a hundredth of that

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vault_core.brief.cache import Fields


def since(card: "Fields", checkout: Checkout, branch: str, head: str) -> str:
    """Such as "3 commits, route.ts changed"; empty when nothing has moved."""
    count, merged, changed, gone = 0, False, [], []
    same_branch = card["branch"] in ("", branch)
    if head and not (card["commit"] and head.startswith(card["commit"])):
        diff = None
        if card["commit"] and card["files"]:
            from vault_core.base import git

            options = ("--name-status", "--no-renames", "-z", card["commit"], head)
            diff = git.start(checkout.root, "diff-tree", "-r", *options, "--", *card["files"])
        new, missing = _commits(card, checkout, head)
        count = len(new)
        merged = not same_branch and _is_merged(card, checkout, branch, new, missing)
        fields = ((diff and diff.output(_SECONDS)) or "").split("\0")
        if count and (same_branch or merged):
            statuses = dict(zip(fields[1::2], fields[::2], strict=False))
            changed = [path for path, status in statuses.items() if status != "D"]
            gone = [path for path, status in statuses.items() if status == "D"]
    elif head and not same_branch:
        merged = _is_merged(card, checkout, branch, [], False)
    if same_branch:
        gone += [path for path in _removed(card, checkout) if path not in gone]
    facts = [
        _counted(count),
        f"{text.shorten(text.inert(card['branch']), 30)} merged" if merged else "",
        _named(
            [path for path in changed if path not in gone and not _is_as_left(card, checkout, path)],
            "changed",
        ),
        _named(gone, "gone"),
    ]
    return ", ".join(fact for fact in facts if fact)


def _log(checkout: Checkout, *selection: str) -> list[list[str]] | None:
    """Each commit's side of a range, hash, parents, author date and subject. None if git could not tell."""
    options = ("--left-right", "--format=%m%x09%H%x09%P%x09%at%x09%s.", f"-{2 * _MOST}")
    output = checkout.git("log", *options, *selection, "--", seconds=_SECONDS)
    return None if output is None else [line.split("\t", 4) for line in output.split("\n") if line]


def _commits(card: "Fields", checkout: Checkout, head: str) -> tuple[list[str], bool]:
    """The commits that the session did not see, and whether some that it did are missing from HEAD."""
    # By date first, as that stops early, where a range walks the whole way back to the note's commit.
    recent = _log(checkout, f"--since=@{int(card['updated']) + 1}", head) if card["updated"] else []
    later = [row for row in recent or () if int(row[3] or 0) > card["updated"]]
    if not card["commit"] or len(later) > _MOST:
        rows = None
    elif recent and _are_all_on_top_of(card["commit"], recent):
        rows = recent  # the usual case, in which git need not be asked again
    else:
        rows = _log(checkout, f"{card['commit']}...{head}")
    # A rebase changes hashes, but keeps each commit's author date and subject.
    old = [row[3:] for row in rows or () if row[0] == "<"]
    here = later if rows is None else [row for row in rows if row[0] != "<"]
    new = [row[1] for row in here if row[3:] not in old and row[1][:7] not in card["commits"]]
    return new, rows is None or len(old) > sum(row[3:] in old for row in here)


def _are_all_on_top_of(commit: str, rows: list[list[str]]) -> bool:
    below = {parent for row in rows for parent in row[2].split()} - {row[1] for row in rows}
    return len(below) == 1 and below.pop().startswith(commit)


def _is_merged(card: "Fields", checkout: Checkout, branch: str, new: list[str], missing: bool) -> bool:
    """A branch that merely started from the note's holds its commits too, so only a trunk counts."""
    if branch not in TRUNKS or card["branch"] in TRUNKS or ".." in card["branch"]:
        return False
    tip = checkout.commit_of(f"refs/heads/{card['branch']}")
    if tip and not tip.startswith(card["commit"]) and tip[:7] not in card["commits"]:
        return tip in new
    return bool(card["commits"]) and not missing


def _is_as_left(card: "Fields", checkout: Checkout, path: str) -> bool:
    """Committing the session's own edit is no change to the file, which is still older than the note."""
    written = int(files.stamp(os.path.join(checkout.root, path)).partition(":")[0] or 0)
    return 0 < written <= min(int(card["stamp"].partition(":")[0]), (card["updated"] + 2) * 1e9)


def _removed(card: "Fields", checkout: Checkout) -> list[str]:
    """Files that were there when a session on this machine ended, and are not now."""
    lost = [path for path in card["files"] if not os.path.lexists(os.path.join(checkout.root, path))]
    if not lost:
        return []
    from vault_core.state import session_files

    record = session_files.peek(card["session_id"])
    ran_here = (record.get("folder", "") + "/").startswith(checkout.root + "/")
    return [path for path in lost if ran_here and path not in record.get("absent", ())]


def _counted(commits: int) -> str:
    if commits > _MOST:
        return f"{_MOST}+ commits"
    return {0: "", 1: "1 commit"}.get(commits, f"{commits} commits")


def _named(paths: list[str], what: str) -> str:
    names = [text.shorten(text.inert(os.path.basename(path)), 24) for path in paths]
    if len(names) > 2:
        return f"{names[0]} and {len(names) - 1} more files {what}"
    return f"{' and '.join(names)} {what}" if names else ""
