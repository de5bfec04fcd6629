"""Facts about a code repository. Hooks import this, so the plainest ones are read from git's own files."""

import os

from vault_core.base import files, folders, git

TRUNKS = ("main", "master", "trunk", "develop", "dev")
_MOST_PACKED_BYTES = 1 << 19  # git searches a longer list of refs faster than we can read it


class Checkout:
    """A work tree, or just a folder when `git_dir` is empty. `main` differs from `root` in a worktree."""

    def __init__(self, root: str, git_dir: str = "") -> None:
        self.root = self.main = root
        self.git_dir = self._common = git_dir
        if git_dir and (common := files.read_text(f"{git_dir}/commondir").strip()):
            self._common = os.path.realpath(os.path.join(git_dir, common))
            if os.path.basename(self._common).startswith("."):
                self.main = os.path.dirname(self._common)
            else:  # a submodule or a bare repository
                self.main = os.path.normpath(os.path.join(self._common, self.setting("core", "worktree")))

    def setting(self, section: str, key: str) -> str:
        inside = False
        for raw in files.read_text(f"{self._common}/config").splitlines() if self.git_dir else ():
            line = raw.strip()
            if line.startswith("["):
                inside = " ".join(line[1:].partition("]")[0].lower().split()) == section
            elif inside and line.partition("=")[0].strip().lower() == key:
                return line.partition("=")[2].strip().strip('"')
        return ""

    def origin(self, key: str = "url") -> str:
        return normalise_remote(self.setting('remote "origin"', key), self.main)

    def head(self) -> tuple[str, str]:
        """The branch and the commit; either may be empty."""
        head = files.read_text(f"{self.git_dir}/HEAD").strip() if self.git_dir else ""
        if not head.startswith("ref: "):
            return "", head
        ref = head.removeprefix("ref: ")
        if ref == "refs/heads/.invalid":  # reftable
            return self.git("branch", "--show-current") or "", self.git("rev-parse", "HEAD") or ""
        return ref.removeprefix("refs/heads/"), self.commit_of(ref)

    def commit_of(self, ref: str) -> str:
        if commit := files.read_text(f"{self._common}/{ref}", 100).strip():
            return commit
        packed = f"{self._common}/packed-refs"
        if files.size(packed) > _MOST_PACKED_BYTES:
            return self.git("rev-parse", "--verify", "--quiet", ref) or ""
        before, is_listed, _ = files.read_text(packed).partition(f" {ref}\n")
        return is_listed and before.rpartition("\n")[2]

    def has_commit(self, commit: str) -> bool:
        return self.git("cat-file", "-e", commit) is not None

    def known_commits(self, commits: "list[str]") -> "list[str]":
        """Those that it has, for one run of git."""
        found = commits and self.git("rev-list", "--no-walk", "--ignore-missing", *commits, "--")
        return found.split() if found else []

    def git(self, *args: str, seconds: float = 5) -> str | None:
        """What git printed, or None when it failed."""
        output = git.start(self.root, *args).output(seconds) if self.git_dir else None
        return output and output.strip()


def find(folder: str) -> Checkout:
    """The checkout that holds the folder. A dotfiles repository at home claims only home itself."""
    folder = os.path.realpath(folder)
    home = os.path.realpath(folders.home())
    for root in folders.upwards(folder):
        if root == home != folder:
            break
        dot_git = os.path.join(root, ".git")
        if os.path.isfile(f"{dot_git}/HEAD"):
            return Checkout(root, dot_git)
        if os.path.isfile(dot_git) and (link := files.read_text(dot_git, 8192)).startswith("gitdir:"):
            return Checkout(root, os.path.realpath(os.path.join(root, link[7:].strip())))
    return Checkout(folder)


def normalise_remote(url: str, base: str = "/") -> str:
    """`host/owner/repo`, the same for ssh and https and without credentials; a local remote is its path."""
    scheme, has_scheme, rest = url.partition("://")
    if has_scheme and scheme != "file":
        host, _, path = rest.rpartition("@")[2].partition("/")
        host = host.rpartition(":")[0] if host.rpartition(":")[2].isdigit() else host
    elif not has_scheme and ":" in url.partition("/")[0]:
        host, _, path = url.partition(":")
        host = host.rpartition("@")[2]
    else:
        path = os.path.normpath(os.path.join(base, rest or url))
        return url and path.removesuffix(".git").rstrip("/")
    return f"{host}/{path.partition('?')[0].strip('/').removesuffix('.git')}".lower()


def vault_remote(vault: str) -> str:
    """Everywhere that a push from this vault could go: what consent is given for."""
    checkout = find(vault)
    if checkout.root != os.path.realpath(vault):
        return ""
    return " ".join(remote for remote in (checkout.origin(), checkout.origin("pushurl")) if remote)
