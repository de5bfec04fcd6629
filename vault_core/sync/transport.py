"""Fetching and pushing one branch, with the user's own ssh command, credentials and URL rewrites."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import unquote

from dulwich import client
from dulwich.object_store import ObjectStoreGraphWalker
from dulwich.objects import ObjectID
from dulwich.pack import pack_objects_to_data
from dulwich.refs import Ref, check_ref_format

from vault_core.base import posix
from vault_core.base.errors import VaultlineError
from vault_core.sync import problems
from vault_core.sync.clone import Clone, object_id

MAX_FETCH_BYTES = 1 << 30
MAX_UNPACK_MEMORY = 2 << 30

T = TypeVar("T")


class NotTakenError(Exception):
    """A push was not taken. The message is the remote's reason, if it gave one."""


def fetch(clone: Clone, url: str = "origin", *, or_default: bool) -> tuple[str, str | None]:
    """The branch's name and tip, after storing its objects. With `or_default`, another may stand in."""
    branch, tip = clone.upstream, None
    too_large = VaultlineError(
        "the remote holds more data than a vault should", "remove the large files, or run `git pull` yourself"
    )

    def wants(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
        nonlocal branch, tip
        if or_default:
            branch = _default_branch(refs, branch)
        tip = refs.get(_full(branch))
        return [tip] if tip and tip not in clone.store else []

    def receive(data: bytes) -> int:
        if pack.tell() + len(data) > MAX_FETCH_BYTES:
            raise too_large
        return pack.write(data)

    def download(transport: client.GitClient, path: str) -> client.FetchPackResult:
        haves = ObjectStoreGraphWalker(map(object_id, clone.known_tips()), lambda _: [])
        prefixes = [b"HEAD", b"refs/heads/"] if or_default else [_full(branch)]
        return transport.fetch_pack(path, wants, haves, receive, ref_prefix=prefixes)

    with tempfile.TemporaryFile(dir=clone.scratch) as pack:
        result = _talk(clone, clone.git("ls-remote", "--get-url", url), download)
        if pack.tell():
            pack.seek(0)
            former = posix.limit_memory(MAX_UNPACK_MEMORY)
            try:
                clone.store.add_thin_pack(pack.read, None)
            except MemoryError:
                raise too_large from None
            finally:
                posix.limit_memory(former)
            clone.keep_new_objects()
    if or_default and not tip:
        return _short(result.symrefs.get(Ref(b"HEAD"), b"")) or branch, None
    return branch, tip.decode() if tip else None


def push(clone: Clone, commit: str, about_to_send: Callable[[], None]) -> None:
    """Send one commit, if the remote's tip is still its parent."""
    ref, said = _full(clone.upstream), bytearray()
    # Only what was made for this commit, so nothing else in the repository can leave.
    objects = [clone.store[object_id(id)] for id in clone.new_objects()]

    def update(refs: dict[Ref, ObjectID]) -> dict[Ref, ObjectID]:
        # dulwich has no fast-forward check of its own.
        if refs.get(ref, object_id(None)) != object_id(clone.parent(commit)):
            raise NotTakenError
        about_to_send()
        return {ref: object_id(commit)}

    def upload(transport: client.GitClient, path: str) -> client.SendPackResult:
        return transport.send_pack(
            path.encode(), update, lambda *_, **__: pack_objects_to_data(objects), said.extend
        )

    result = _talk(clone, clone.git("remote", "get-url", "--push", "origin"), upload)
    if refusal := (result.ref_status or {}).get(ref):  # dulwich raises nothing for it.
        raise NotTakenError(f"{refusal} {said.decode(errors='replace')}".strip())


def _talk(clone: Clone, address: bytes, action: Callable[[client.GitClient, str], T]) -> T:
    url = os.fsdecode(address).removesuffix("\n")
    if re.match(r"\w+::|(?!(https?|ssh|git|git\+ssh|file):)[\w+.-]+://", url):
        problem = "the remote's address needs a git remote helper, which is not supported"
        raise VaultlineError(problem, "use ssh, https or a path")
    with problems.of_remote(url):
        if url.startswith(("http://", "https://")):
            from vault_core.sync import https  # urllib3 is slow to import.

            return https.talk(clone, url, action)
        transport, path = client.get_transport_and_path(url, ssh_command=_ssh_command(clone.config))
        if isinstance(transport, client.LocalGitClient | client.BundleClient):
            # dulwich's own local client runs none of the remote's hooks.
            transport = client.SubprocessGitClient()
            transport.git_command = ["env", "GIT_PROTOCOL=version=2", "git"]
            path = str(
                clone.vault / (unquote(path) if url.startswith("file://") else os.path.expanduser(path))
            )
        elif isinstance(transport, client.SSHGitClient):
            for name in ("upload-pack", "receive-pack"):
                if command := clone.config.get(f"remote.origin.{name.replace('-', '')}"):
                    transport.alternative_paths[name.encode()] = os.fsencode(command)
        return action(transport, path)


def _ssh_command(config: Mapping[str, str]) -> str:
    """Through a shell, as git runs it, and never prompting."""
    command = os.environ.get("GIT_SSH_COMMAND") or config.get("core.sshcommand")
    command = command or shlex.quote(os.environ.get("GIT_SSH") or "ssh")
    return shlex.join(["sh", "-c", f'{command} -o BatchMode=yes -o ConnectTimeout=10 "$@"', "ssh"])


def _full(branch: str) -> Ref:
    return Ref(os.fsencode(f"refs/heads/{branch}"))


def _short(ref: bytes) -> str:
    """The branch's name; empty unless it is safe to use as a file name and in a command."""
    plain = re.fullmatch(rb"refs/heads/(\w[\w./+-]*)", ref)
    return plain[1].decode() if plain and check_ref_format(Ref(ref)) else ""


def _default_branch(refs: Mapping[Ref, ObjectID], preferred: str) -> str:
    """Pushing to a name that the remote lacks would split the team between `main` and `master`."""
    tips = {name: tip for ref, tip in refs.items() if (name := _short(ref))}

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        return name != preferred, tips[name] != refs.get(Ref(b"HEAD")), name not in ("main", "master"), name

    return min(tips, key=rank, default=preferred)
