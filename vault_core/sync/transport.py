"""Fetching and pushing one branch, by either route."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from dulwich import client
from dulwich.object_store import ObjectStoreGraphWalker
from dulwich.objects import ObjectID
from dulwich.pack import pack_objects_to_data
from dulwich.refs import Ref, check_ref_format

from vault_core.base import files, git
from vault_core.base.errors import VaultlineError
from vault_core.sync import failures, routes
from vault_core.sync.clone import Clone, object_id

MAX_FETCH_BYTES = 1 << 30

Refs = Mapping[Ref, Any]  # Each name's commit.
_HEAD = Ref(b"HEAD")


class NotTakenError(VaultlineError):
    """A push was not taken. The message is the remote's reason, or empty if nothing was sent."""


def fetch(clone: Clone, url: str = "origin", *, or_default: bool) -> tuple[str, str | None]:
    """The branch's name and tip, after storing its objects. With `or_default`, another may stand in."""
    address = os.fsdecode(clone.git("ls-remote", "--get-url", url)).removesuffix("\n")
    prefixes = [_HEAD, b"refs/heads/"] if or_default else [_full(clone.upstream)]
    branch, tip = clone.upstream, None

    def wants(refs: Refs, depth: int | None = None) -> list[ObjectID]:
        nonlocal branch, tip
        if or_default:
            branch = _default_branch(refs, clone.upstream)
        tip = refs.get(_full(branch))
        return [tip] if tip and tip not in clone.store else []

    def download(transport: client.GitClient, path: str) -> client.FetchPackResult:
        def receive(data: bytes) -> int:
            _require_small(pack.tell() + len(data))
            return pack.write(data)

        haves = ObjectStoreGraphWalker(map(object_id, clone.known_tips()), lambda _: [])
        with tempfile.TemporaryFile(dir=clone.scratch) as pack:
            result = transport.fetch_pack(path, wants, haves, receive, ref_prefix=prefixes)
            if pack.tell():
                pack.seek(0)
                clone.store.add_thin_pack(pack.read, None)
        return result

    try:
        # An empty remote can say which branch it expects.
        expected = _short(routes.by_dulwich(clone, address, download).symrefs.get(_HEAD, b""))
    except routes.NeedsGitError:
        clone.drop_new_objects()
        try:
            _fetch_by_git(clone, url, wants)
        except git.GitError as error:
            raise failures.of_remote(error.output, address, routes.has_proxy(clone, address)) from None
        expected = _expected_by_git(clone, address) if or_default and not tip else ""
    clone.keep_new_objects(tip.decode() if tip else "")
    if tip:
        return branch, tip.decode()
    return expected if or_default and expected else branch, None


def _fetch_by_git(clone: Clone, url: str, wants: Callable[[Refs], list[ObjectID]]) -> None:
    listing = routes.by_git(clone, "ls-remote", routes.REMOTE, "HEAD", "refs/heads/*", url=url)
    refs = {Ref(name): id for id, name in map(bytes.split, os.fsencode(listing).splitlines())}
    for tip in wants(refs):
        # By name, as not every server takes an id. If the branch has moved on since, it still holds the tip.
        name = next(name for name, id in refs.items() if id == tip and name != _HEAD)
        only_objects = (
            "--no-write-fetch-head",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-auto-gc",
            "--no-write-commit-graph",
        )
        routes.by_git(clone, "fetch", "-q", *only_objects, routes.REMOTE, os.fsdecode(name), url=url)
        _require_small(sum(pack.stat().st_size for pack in clone.scratch.glob("pack/*.pack")))
        if tip not in clone.store:
            raise VaultlineError("the remote's branch changed during the fetch", "run `vaultline sync`")


def _expected_by_git(clone: Clone, address: str) -> str:
    """Of git's commands only `clone` passes on an empty remote's branch. It needs the vault's settings."""
    copy, settings = clone.scratch / "empty", clone.git_folder / "config"
    options = ("-c", f"include.path={settings}", "-c", f"init.defaultBranch={clone.upstream}")
    nothing_else = ("--bare", "--template=", "--no-local", "--single-branch", "--no-tags")
    with suppress(git.GitError):
        routes.by_git(clone, *options, "clone", "-q", *nothing_else, "--", address, str(copy))
    return _short((files.read(copy / "HEAD") or b"").removeprefix(b"ref: ").strip())


def _require_small(size: int) -> None:
    if size > MAX_FETCH_BYTES:
        hint = "remove the large files, or run `git pull` yourself"
        raise VaultlineError("the remote holds more data than a vault should", hint)


def push(clone: Clone, commit: str, about_to_send: Callable[[], None]) -> None:
    """Send one commit, if the remote's tip is still its parent."""
    address = os.fsdecode(clone.git("remote", "get-url", "--push", "origin")).removesuffix("\n")
    ref, said, has_begun = _full(clone.upstream), bytearray(), False
    # Only what was made for this commit, so nothing else in the repository can leave.
    objects = [clone.store[object_id(id)] for id in clone.new_objects()]

    def update(refs: dict[Ref, ObjectID]) -> dict[Ref, ObjectID]:
        nonlocal has_begun
        # dulwich has no fast-forward check of its own.
        if refs.get(ref, object_id(None)) != object_id(clone.parent(commit)):
            raise NotTakenError("")
        about_to_send()
        has_begun = True
        return {ref: object_id(commit)}

    def upload(transport: client.GitClient, path: str) -> None:
        result = transport.send_pack(
            path.encode(), update, lambda *_, **__: pack_objects_to_data(objects), said.extend
        )
        if refusal := (result.ref_status or {}).get(ref):  # dulwich raises nothing for it.
            raise NotTakenError(f"{refusal} {said.decode(errors='replace')}".strip())

    try:
        routes.by_dulwich(clone, address, upload)
    except routes.NeedsGitError as error:
        if has_begun and not isinstance(error.__cause__, client.HTTPUnauthorized):
            # It may have arrived, which is for the next fetch to tell.
            raise failures.of_remote(str(error.__cause__), address, False) from None
        about_to_send()
        _push_by_git(clone, commit, address)


def _push_by_git(clone: Clone, commit: str, address: str) -> None:
    ref = os.fsdecode(_full(clone.upstream))
    lease = f"--force-with-lease={ref}:{clone.parent(commit) or ''}"
    only_this = ("--no-verify", "--no-follow-tags", "--no-recurse-submodules")
    try:
        routes.by_git(clone, "push", "--porcelain", lease, *only_this, routes.REMOTE, f"{commit}:{ref}")
    except git.GitError as error:
        if "\t[rejected]" in error.output:
            raise NotTakenError("") from None
        if refusal := re.search(r"\t\[remote rejected\] \((.*)\)", error.output):
            said = re.findall(r"^remote: (.*)", error.output, re.MULTILINE)
            raise NotTakenError(" ".join([refusal[1], *said])) from None
        raise failures.of_remote(error.output, address, routes.has_proxy(clone, address)) from None


def _full(branch: str) -> Ref:
    return Ref(os.fsencode(f"refs/heads/{branch}"))


def _short(ref: bytes) -> str:
    """The branch's name; empty unless it is safe to use as a file name and in a command."""
    plain = re.fullmatch(rb"refs/heads/(\w[\w./+-]*)", ref)
    return plain[1].decode() if plain and check_ref_format(Ref(ref)) else ""


def _default_branch(refs: Refs, preferred: str) -> str:
    """Pushing to a name that the remote lacks would split the team between `main` and `master`."""
    tips = {name: tip for ref, tip in refs.items() if (name := _short(ref))}

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        return name != preferred, tips[name] != refs.get(_HEAD), name not in ("main", "master"), name

    return min(tips, key=rank, default=preferred)
