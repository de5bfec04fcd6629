"""Facts about a code repository. Hooks import this, so the plainest ones are read from git's own files."""

import os

from vault_core.base import files, folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

TRUNKS = ("main", "master", "trunk", "develop", "dev")
_COMMITS_AT_ONCE = 2000  # a command line has a limit
_MOST_PACKED_BYTES = 1 << 19  # git searches a longer list of refs faster than we can read it


class Checkout:
    """A work tree, or just a folder when `git_dir` is empty. `main` differs from `root` in a worktree."""

    def __init__(self, root: str, git_dir: str = "") -> None:
        self.root = self.main = root
        self.git_dir = self.common = git_dir
        self.is_jj = False  # a Jujutsu workspace with no `.git` of its own
        if git_dir and (common := files.read_text(f"{git_dir}/commondir").strip()):
            self.common = os.path.realpath(os.path.join(git_dir, common))
            if os.path.basename(self.common).startswith("."):
                self.main = os.path.dirname(self.common)
            else:  # a submodule or a bare repository
                self.main = os.path.normpath(os.path.join(self.common, self.setting("core", "worktree")))

    def _settings(self) -> "Iterator[tuple[str, str, str]]":
        """The section, key and value of each line in the repository's own config file."""
        section = ""
        for raw in files.read_text(f"{self.common}/config").splitlines() if self.git_dir else ():
            line = raw.strip()
            if line.startswith("["):
                section = " ".join(line[1:].partition("]")[0].lower().split())
            else:
                key, _, value = line.partition("=")
                yield section, key.strip().lower(), value.strip().strip('"')

    def setting(self, section: str, key: str) -> str:
        return next((line[2] for line in self._settings() if line[:2] == (section, key)), "")

    def remote_url(self) -> str:
        """That of `origin`, else of the remote that the main branch follows.

        Any other remote may be a repository that code is only taken from.
        """
        urls: dict[str, str] = {}
        followed = []
        for section, key, value in self._settings():
            if (section, key) == ('remote "origin"', "url"):
                return value
            if key == "url" and section.startswith("remote "):
                urls.setdefault(section.removeprefix("remote ").strip('"'), value)
            elif key == "remote" and section.removeprefix("branch ").strip('"') in TRUNKS:
                followed.append(value.lower())
        return next((urls[name] for name in followed if name in urls), "")

    def origin(self) -> str:
        return normalise_remote(self.remote_url(), self.main)

    def stamp(self) -> str:
        """Tells this clone from another at the same path, which may be given the same inode numbers.

        Git writes `description` once, from its template. With no template, `objects/info` seldom changes.
        """
        if not self.git_dir:
            return ""
        inodes = (os.stat(path).st_ino if os.path.exists(path) else 0 for path in (self.main, self.common))
        made = files.modified(f"{self.common}/description") or files.modified(f"{self.common}/objects/info")
        return ":".join(map(str, (*inodes, made)))

    def head(self) -> tuple[str, str]:
        """The branch and the commit; either may be empty."""
        if not self.git_dir or self.is_jj:
            return "", ""
        head = files.read_text(f"{self.git_dir}/HEAD").strip()
        if not head.startswith("ref: "):
            return "", head
        ref = head.removeprefix("ref: ")
        if ref == "refs/heads/.invalid":  # reftable
            return self.git("branch", "--show-current") or "", self.git("rev-parse", "HEAD") or ""
        return ref.removeprefix("refs/heads/"), self.commit_of(ref)

    def commit_of(self, ref: str) -> str:
        if commit := files.read_text(f"{self.common}/{ref}", 100).strip():
            return commit
        packed = f"{self.common}/packed-refs"
        if files.size(packed) > _MOST_PACKED_BYTES:
            return self.git("rev-parse", "--verify", "--quiet", ref) or ""
        before, is_listed, _ = files.read_text(packed).partition(f" {ref}\n")
        return is_listed and before.rpartition("\n")[2]

    def recent_commits(self) -> "list[str]":
        """Those that were made in this work tree, as far back as its reflog goes."""
        lines = (line.partition("\t") for line in files.read_text(f"{self.git_dir}/logs/HEAD").splitlines())
        return [ids.split()[1] for ids, _, action in lines if self.git_dir and action.startswith("commit")]

    def has_commit(self, commit: str) -> bool:
        return self.git("cat-file", "-e", commit) is not None

    def known_commits(self, commits: "list[str]") -> "list[str]":
        """Those that it has, in full. `--missing` keeps a partial clone from fetching the others."""
        found: list[str] = []
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            options = ("--no-walk", "--ignore-missing", "--missing=allow-any")
            listed = self.git("rev-list", *options, *commits[start : start + _COMMITS_AT_ONCE], "--")
            found += (listed or "").split()
        return found

    def git(self, *args: str, seconds: float = 5) -> str | None:
        """What git printed, or None when it failed."""
        if self.is_jj:
            args = (f"--git-dir={self.git_dir}", *args)
        from vault_core.base import git  # most hooks never run it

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
        if os.path.exists(f"{root}/.jj/repo"):
            return _jj_workspace(root)
    return Checkout(folder)


def _jj_workspace(root: str) -> Checkout:
    """In all but the first workspace, `.jj/repo` is a file that holds the path of the first one's."""
    repo = f"{root}/.jj/repo"
    if os.path.isfile(repo):
        repo = os.path.realpath(os.path.join(root, ".jj", files.read_text(repo, 8192).strip()))
    target = files.read_text(f"{repo}/store/git_target", 8192).strip() or "git"
    checkout = Checkout(root, os.path.realpath(os.path.join(repo, "store", target)))
    checkout.main, checkout.is_jj = os.path.dirname(os.path.dirname(repo)), True
    return checkout


def normalise_remote(url: str, base: str = "/") -> str:
    """`host/owner/repo`, the same for ssh and https and without credentials; a local remote is its path.

    The port is dropped too, as ssh and https use different ones.
    """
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
    if checkout.root != os.path.realpath(vault) or checkout.is_jj:
        return ""
    urls = (checkout.setting('remote "origin"', key) for key in ("url", "pushurl"))
    return " ".join(normalise_remote(url, checkout.main) for url in urls if url)
