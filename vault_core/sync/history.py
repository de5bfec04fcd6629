"""Making commits, telling ours from the user's, and finding what the remote lacks."""

import hashlib
import os
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass

from dulwich.objects import Commit, ObjectID

from vault_core.base.errors import VaultlineError
from vault_core.sync import program
from vault_core.sync.clone import Clone
from vault_core.sync.objects import FILE, Changes, Entry

SIGNING_SECONDS = 15
_SEAL = re.compile(rb"^Vaultline-Seal: (\w+) (\w+)$", re.MULTILINE)


@dataclass
class Ahead:
    """The commits that one side has and the other lacks, and the newest one that they share."""

    commits: list[str]
    base: str | None


def ahead(clone: Clone, mine: str | None, theirs: str | None) -> Ahead:
    """Exact whatever the commits' dates say, which dulwich's own walks are not."""
    # Nearly always both sides are short straight lines, so follow them in step until they meet.
    my_line, their_line = dict.fromkeys([mine]), dict.fromkeys([theirs])
    ends = [mine, theirs]
    while ends[0] not in their_line and ends[1] not in my_line:
        before = list(ends)
        for side, line in enumerate((my_line, their_line)):
            if (end := ends[side]) and len(parents := clone.parents(end)) < 2:
                ends[side] = parents[0] if parents else None
                line[ends[side]] = None
        if ends == before:
            return _ahead_with_merges(clone, mine, theirs)
    order = list(my_line)
    base = next(id for id in order if id in their_line)
    return Ahead([id for id in order[: order.index(base)] if id], base)


def _ahead_with_merges(clone: Clone, mine: str | None, theirs: str | None) -> Ahead:
    shared = _ancestry(clone, [theirs])
    commits = _ancestry(clone, [mine]) - shared
    bases = (
        {parent for id in commits for parent in clone.parents(id)} & shared if commits else {mine} & shared
    )
    if len(bases) > 1:
        bases -= _ancestry(clone, [parent for id in bases if id for parent in clone.parents(id)])
    return Ahead(sorted(commits), max(filter(None, bases), default=None))


def _ancestry(clone: Clone, tips: Iterable[str | None]) -> set[str]:
    found: set[str] = set()
    waiting = list(filter(None, tips))
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += clone.parents(id)
    return found


def contains(clone: Clone, tip: str | None, commit: str | None) -> bool:
    return not ahead(clone, commit, tip).commits


def unpushed(clone: Clone) -> Ahead:
    """The branch against the remote as it was last fetched, by us or by the user."""
    tips: list[str | None] = [*clone.known_tips()]
    head = clone.head()
    return min((ahead(clone, head, tip) for tip in tips or [None]), key=lambda found: len(found.commits))


def parent(clone: Clone, commit: str) -> str | None:
    return next(iter(clone.parents(commit)), None)


def changes(clone: Clone, old: str | None, new: str | None) -> dict[str, Entry | None]:
    return {path: entry for path, _, entry in clone.objects.diff(clone.tree(old), clone.tree(new))}


def entry_at(clone: Clone, commit: str | None, path: str) -> Entry | None:
    return clone.objects.lookup(clone.tree(commit), path)


def id_of(entry: Entry | None) -> str | None:
    return entry.id if entry else None


def _digest(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12].encode()


def _changes_digest(changed: Changes) -> bytes:
    return _digest(sorted((path, id_of(entry)) for path, entry in changed.items()))


def is_ours(clone: Clone, id: str) -> bool:
    """Our commits are sealed, so one that the user has amended or squashed becomes theirs.

    The seal's first half is quick to check. The second survives the user's `git pull --rebase`.
    """
    if len(clone.parents(id)) > 1 or not (seal := _SEAL.search(clone.commit(id).message)):
        return False
    before = parent(clone, id)
    return seal[1] == _digest((clone.tree(before), clone.tree(id))) or seal[2] == _changes_digest(
        changes(clone, before, id)
    )


def last_published(clone: Clone, base: str | None, path: str) -> Entry | None:
    if versions := clone.record.published_from(base).get(path):
        return Entry(FILE, versions[-1]) if versions[-1] else None
    return entry_at(clone, base, path)


def pending(clone: Clone, local: Ahead) -> dict[str, Entry | None]:
    """What is ours to publish: the branch's version of each path, where a commit of ours put it there."""
    head = clone.head()
    ours = [id for id in local.commits if is_ours(clone, id)]
    published = clone.record.published_from(local.base)
    if len(ours) == len(local.commits) and not published:
        return changes(clone, local.base, head)
    written = {change for id in ours for change in changes(clone, parent(clone, id), id).items()}
    return {
        path: entry
        for path, entry in written
        if entry == entry_at(clone, head, path)
        and id_of(entry) != id_of(last_published(clone, local.base, path))
    }


def summary(changed: Changes) -> str:
    """A commit message that gives away nothing of the notes."""
    return f"Update {len(changed)} vault file{'s' * (len(changed) != 1)}"


def commit_locally(clone: Clone, onto: str | None, changed: Changes, message: str = "") -> str | None:
    """A sealed commit, or `onto` itself when that would change nothing. Moves no branch."""
    changed = {path: entry for path, entry in changed.items() if entry != entry_at(clone, onto, path)}
    if not changed:
        return onto
    tree = clone.objects.apply(clone.tree(onto), changed)
    seal = b" ".join((_digest((clone.tree(onto), tree)), _changes_digest(changed))).decode()
    text = f"{message.strip() or summary(changed)}\n\nVaultline-Seal: {seal}"
    return write_commit(clone, tree, [onto] if onto else [], text)


def write_commit(clone: Clone, tree: str, parents: list[str], message: str) -> str:
    # Never before a parent: git's own walks go by date.
    when = max([int(time.time()), *(clone.commit(id).commit_time for id in parents)])
    text = f"{message}\n".replace("\0", "").encode(errors="replace")
    if program.is_true(clone.config.get("commit.gpgsign", "")):
        return _write_signed(clone, tree, parents, text, when)
    commit = Commit()
    commit.tree, commit.parents = ObjectID(tree.encode()), [ObjectID(id.encode()) for id in parents]
    commit.author = os.fsencode(clone.person("author"))
    commit.committer = os.fsencode(clone.person("committer"))
    commit.author_time = commit.commit_time = when
    commit.author_timezone = commit.commit_timezone = time.localtime().tm_gmtoff // 60 * 60
    commit.message = text
    return clone.objects.write("commit", commit.as_raw_string())


def _write_signed(clone: Clone, tree: str, parents: list[str], message: bytes, when: int) -> str:
    """Git knows every kind of key and signing program, and can be stopped at a passphrase prompt."""
    date = f"@{when} {time.strftime('%z')}"
    arguments = ["commit-tree", "-S", tree, *(word for id in parents for word in ("-p", id))]
    env = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    if id := program.git(clone.vault, *arguments, stdin=message, env=env, seconds=SIGNING_SECONDS):
        return id.decode().strip()
    raise VaultlineError(
        "git could not sign the vault's commit",
        f"unlock your signing key, or run `git config commit.gpgsign false` in {clone.vault}",
    )
