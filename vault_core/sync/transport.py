"""Fetching and pushing one branch, with the user's own ssh command, credentials and URL rewrites."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from dulwich import client
from dulwich.config import ConfigDict
from dulwich.object_store import ObjectStoreGraphWalker
from dulwich.objects import ObjectID, RawObjectID
from dulwich.pack import UnpackedObject
from dulwich.refs import Ref, check_ref_format

from vault_core.base import posix
from vault_core.base.errors import VaultlineError
from vault_core.sync import problems, program
from vault_core.sync.clone import Clone, as_config

MAX_FETCH_BYTES = 1 << 30
MAX_UNPACK_MEMORY = 2 << 30

T = TypeVar("T")


class MovedError(Exception):
    """What a push was built on is no longer current."""


def urls(settings: program.Settings, url: str = "") -> tuple[str, str]:
    """Where git would fetch from and push to, for origin or for `url`."""

    def first(wanted: str) -> str:
        return next((value for key, value in settings if key == wanted), "")

    def rewritten(address: str, rule: str) -> str:
        rules = [(old, key) for key, old in settings if key.startswith("url.") and key.endswith(rule)]
        matching = [(old, key) for old, key in rules if address.startswith(old)]
        old, key = max(matching, key=lambda pair: len(pair[0]), default=("", ""))
        return key and key.removeprefix("url.").removesuffix(rule) + address.removeprefix(old)

    url = url or first("remote.origin.url")
    fetch = rewritten(url, ".insteadof") or url
    if push := first("remote.origin.pushurl"):
        return fetch, rewritten(push, ".insteadof") or push
    return fetch, rewritten(url, ".pushinsteadof") or fetch


def _ssh_command(config: Mapping[str, str]) -> str:
    """Through a shell, as git runs it, and never prompting."""
    command = os.environ.get("GIT_SSH_COMMAND") or config.get("core.sshcommand")
    command = command or shlex.quote(os.environ.get("GIT_SSH") or "ssh")
    return shlex.join(["sh", "-c", f'{command} -o BatchMode=yes -o ConnectTimeout=10 "$@"', "ssh"])


def _http_config(settings: program.Settings) -> ConfigDict:
    chosen = [(key, value) for key, value in settings if key.startswith("http.")]
    if authorities := os.environ.get("GIT_SSL_CAINFO"):
        chosen.append(("http.sslcainfo", authorities))
    return as_config([(key, os.path.expanduser(value)) for key, value in chosen])


class Remote:
    def __init__(self, clone: Clone, url: str = "") -> None:
        self._clone = clone
        self._fetch_url, self._push_url = urls(clone.settings, url)
        self._logins: dict[str, dict[str, str]] = {}

    def _client(self, url: str) -> tuple[client.GitClient, str]:
        if re.match(r"\w+::|(?!(https?|ssh|git|git\+ssh|file):)[\w+.-]+://", url):
            raise VaultlineError("the remote's kind of URL is not supported", "use ssh, https or a path")
        login = self._logins.get(url, {})
        transport, path = client.get_transport_and_path(
            re.sub(r"(?<=://)[^/]*@", "", url) if login else url,
            config=_http_config(self._clone.settings),
            ssh_command=_ssh_command(self._clone.config),
            username=login.get("username"),
            password=login.get("password"),
        )
        if isinstance(transport, client.LocalGitClient | client.BundleClient):
            # dulwich's own local client runs none of the remote's hooks.
            local = client.SubprocessGitClient()
            local.git_command = ["env", "GIT_PROTOCOL=version=2", "git"]
            return local, str(self._clone.vault / os.path.expanduser(path))
        return transport, path

    def _talk(self, url: str, action: Callable[[client.GitClient, str], T]) -> T:
        with problems.of_remote(url):
            try:
                return action(*self._client(url))
            except client.HTTPUnauthorized:
                # dulwich asks no credential helper.
                question = os.fsencode(f"url={url}\n\n")
                if url in self._logins or not (
                    answer := program.git(self._clone.vault, "credential", "fill", stdin=question)
                ):
                    raise
                self._logins[url] = dict(line.partition("=")[::2] for line in os.fsdecode(answer).split("\n"))
                return action(*self._client(url))

    def fetch(self, branch: str, *, or_default: bool) -> tuple[str, str | None]:
        """The branch's name and tip, after storing its objects. With `or_default`, another may stand in."""
        found: tuple[str, str | None] = (branch, None)

        def wants(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
            nonlocal found
            name = _default_branch(refs, branch) if or_default else branch
            tip = refs.get(_full(name))
            found = name, tip.decode() if tip else None
            return [tip] if tip and tip.decode() not in self._clone.objects else []

        def receive(data: bytes) -> int:
            if pack.tell() + len(data) > MAX_FETCH_BYTES:
                raise problems.too_large()
            return pack.write(data)

        def download(transport: client.GitClient, path: str) -> client.FetchPackResult:
            prefixes = [b"HEAD", b"refs/heads/"] if or_default else [_full(branch)]
            return transport.fetch_pack(path, wants, self._haves(), receive, ref_prefix=prefixes)

        with tempfile.TemporaryFile(dir=self._clone.git_folder) as pack:
            result = self._talk(self._fetch_url, download)
            if pack.tell():
                pack.seek(0)
                self._store(pack.read)
        if or_default and not found[1] and (unborn := _short(result.symrefs.get(Ref(b"HEAD"), b""))):
            return unborn, None
        return found

    def _haves(self) -> ObjectStoreGraphWalker:
        tips = [ObjectID(id.encode()) for id in self._clone.known_tips()]
        return ObjectStoreGraphWalker(tips, lambda _: [])

    def _store(self, read: Callable[[int], bytes]) -> None:
        store = self._clone.objects.store
        # Git makes no such files, and the exchange lock is ours, so these are from a fetch that was killed.
        for stale in Path(store.pack_dir).glob("pack-*.idx.lock"):
            stale.unlink()
        former = posix.limit_memory(MAX_UNPACK_MEMORY)
        try:
            store.add_thin_pack(read, None)
        except MemoryError:
            raise problems.too_large() from None
        finally:
            posix.limit_memory(former)

    def push(self, branch: str, commit: str, about_to_send: Callable[[], None]) -> str:
        """Send one commit, if the remote's tip is still its parent. Returns the reason for a refusal."""
        ref, said = _full(branch), bytearray()
        parent = next(iter(self._clone.commit(commit).parents), None)

        def update(refs: dict[Ref, ObjectID]) -> dict[Ref, ObjectID]:
            # dulwich has no fast-forward check of its own.
            if refs.get(ref) != parent:
                raise MovedError
            about_to_send()
            return {ref: ObjectID(commit.encode())}

        def pack(*_: Any, **__: Any) -> tuple[int, Iterator[UnpackedObject]]:
            return len(records), iter(records)

        records = self._new_objects(commit)
        result = self._talk(
            self._push_url,
            lambda transport, path: transport.send_pack(path.encode(), update, pack, said.extend),
        )
        # A refusal raises nothing.
        refusal = (result.ref_status or {}).get(ref)
        return f"{refusal} {said.decode(errors='replace')}".strip() if refusal else ""

    def _new_objects(self, commit: str) -> list[UnpackedObject]:
        """Only what differs from the parent, so nothing else in the repository can leave."""
        clone = self._clone
        old, new = clone.tree(next(iter(clone.parents(commit)), None)), clone.tree(commit)
        changed = (entry.id for _, _, entry in clone.objects.diff_with_folders(old, new) if entry)
        records = []
        for id in dict.fromkeys(filter(None, (commit, new, *changed))):
            kind, data = clone.objects.store.get_raw(ObjectID(id.encode()))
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
