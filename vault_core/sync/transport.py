"""Fetching and pushing one branch, with the user's own ssh command, credentials and URL rewrites."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import unquote

from dulwich import client
from dulwich.object_store import ObjectStoreGraphWalker
from dulwich.objects import ObjectID, RawObjectID
from dulwich.pack import UnpackedObject
from dulwich.refs import Ref, check_ref_format

from vault_core.base import posix
from vault_core.base.errors import VaultlineError
from vault_core.sync import problems, program
from vault_core.sync.clone import Clone, object_id

MAX_FETCH_BYTES = 1 << 30
MAX_UNPACK_MEMORY = 2 << 30

T = TypeVar("T")


class MovedError(Exception):
    """A push was not taken. The message is the remote's reason, if it gave one."""


def _ssh_command(config: Mapping[str, str]) -> str:
    """Through a shell, as git runs it, and never prompting."""
    command = os.environ.get("GIT_SSH_COMMAND") or config.get("core.sshcommand")
    command = command or shlex.quote(os.environ.get("GIT_SSH") or "ssh")
    return shlex.join(["sh", "-c", f'{command} -o BatchMode=yes -o ConnectTimeout=10 "$@"', "ssh"])


class Remote:
    """Origin, or the repository at `url`."""

    def __init__(self, clone: Clone, url: str = "") -> None:
        self._clone, self._url = clone, url

    def _address(self, *options: str) -> str:
        args = (
            ("ls-remote", "--get-url", self._url) if self._url else ("remote", "get-url", *options, "origin")
        )
        return os.fsdecode(program.git(self._clone.vault, *args)).removesuffix("\n")

    def _talk(self, url: str, action: Callable[[client.GitClient, str], T]) -> T:
        if re.match(r"\w+::|(?!(https?|ssh|git|git\+ssh|file):)[\w+.-]+://", url):
            raise VaultlineError(
                "the remote's address needs a git remote helper, which is not supported",
                "use ssh, https or a path",
            )
        with problems.of_remote(url):
            if url.startswith(("http://", "https://")):
                from vault_core.sync import https  # urllib3 is slow to import.

                return https.talk(self._clone, url, action)
            transport, path = client.get_transport_and_path(url, ssh_command=_ssh_command(self._clone.config))
            if isinstance(transport, client.LocalGitClient | client.BundleClient):
                # dulwich's own local client runs none of the remote's hooks.
                transport = client.SubprocessGitClient()
                transport.git_command = ["env", "GIT_PROTOCOL=version=2", "git"]
                path = unquote(path) if url.startswith("file://") else os.path.expanduser(path)
                path = str(self._clone.vault / path)
            elif isinstance(transport, client.SSHGitClient):
                for name in ("upload-pack", "receive-pack"):
                    if command := self._clone.config.get(f"remote.origin.{name.replace('-', '')}"):
                        transport.alternative_paths[name.encode()] = os.fsencode(command)
            return action(transport, path)

    def fetch(self, branch: str, *, or_default: bool) -> tuple[str, str | None]:
        """The branch's name and tip, after storing its objects. With `or_default`, another may stand in."""
        found: tuple[str, str | None] = (branch, None)

        def wants(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
            nonlocal found
            name = _default_branch(refs, branch) if or_default else branch
            tip = refs.get(_full(name))
            found = name, tip.decode() if tip else None
            return [tip] if tip and tip not in self._clone.store else []

        def receive(data: bytes) -> int:
            if pack.tell() + len(data) > MAX_FETCH_BYTES:
                raise problems.too_large()
            return pack.write(data)

        def download(transport: client.GitClient, path: str) -> client.FetchPackResult:
            prefixes = [b"HEAD", b"refs/heads/"] if or_default else [_full(branch)]
            return transport.fetch_pack(path, wants, self._haves(), receive, ref_prefix=prefixes)

        with tempfile.TemporaryFile(dir=self._clone.scratch) as pack:
            result = self._talk(self._address(), download)
            if pack.tell():
                pack.seek(0)
                self._store(pack.read)
        if or_default and not found[1] and (unborn := _short(result.symrefs.get(Ref(b"HEAD"), b""))):
            return unborn, None
        return found

    def _haves(self) -> ObjectStoreGraphWalker:
        tips = [object_id(id) for id in self._clone.known_tips()]
        return ObjectStoreGraphWalker(tips, lambda _: [])

    def _store(self, read: Callable[[int], bytes]) -> None:
        former = posix.limit_memory(MAX_UNPACK_MEMORY)
        try:
            self._clone.store.add_thin_pack(read, None)
        except MemoryError:
            raise problems.too_large() from None
        finally:
            posix.limit_memory(former)
        self._clone.keep_new_objects()

    def push(self, branch: str, commit: str, about_to_send: Callable[[], None]) -> str:
        """Send one commit, if the remote's tip is still its parent. Returns the reason for a refusal."""
        ref, said = _full(branch), bytearray()
        parent = self._clone.parent(commit)

        def update(refs: dict[Ref, ObjectID]) -> dict[Ref, ObjectID]:
            # dulwich has no fast-forward check of its own.
            if refs.get(ref) != (object_id(parent) if parent else None):
                raise MovedError
            about_to_send()
            return {ref: object_id(commit)}

        def pack(*_: Any, **__: Any) -> tuple[int, Iterator[UnpackedObject]]:
            return len(records), iter(records)

        records = self._new_objects()
        result = self._talk(
            self._address("--push"),
            lambda transport, path: transport.send_pack(path.encode(), update, pack, said.extend),
        )
        # A refusal raises nothing.
        refusal = (result.ref_status or {}).get(ref)
        return f"{refusal} {said.decode(errors='replace')}".strip() if refusal else ""

    def _new_objects(self) -> list[UnpackedObject]:
        """Only what was made for this commit, so nothing else in the repository can leave."""
        records = []
        for id in self._clone.new_objects():
            kind, data = self._clone.store.get_raw(object_id(id))
            records.append(UnpackedObject(kind, sha=RawObjectID(bytes.fromhex(id)), decomp_chunks=[data]))
        return records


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
