"""Which addresses name one repository. A hook imports this only for a repository that is new to it."""

_SSH_PREFIXES = ("ssh.", "altssh.", "www.")
_OWNER_FIRST = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")  # `a` and `scm` are owners there
_BITBUCKET_ROOTS = ("bitbucket", "stash", "git")


def key(remote: str) -> str:
    """Equal for all of a host's forms of one address. `remote` is as `normalise_remote` gives it."""
    if not remote or remote.startswith("/"):
        return remote
    host, *parts = filter(None, remote.lower().replace("%20", " ").split("/"))
    for prefix in _SSH_PREFIXES:
        host = host.removeprefix(prefix)
    if host == "dev.azure.com" or host.endswith(".visualstudio.com"):
        host, parts = "dev.azure.com", _azure_path(host, parts)
    elif host.startswith("git-codecommit"):
        host = host.replace("-fips", "")
    elif host not in _OWNER_FIRST:
        parts = _without_https_prefix(parts)
    return "/".join([host, *parts])


def _azure_path(host: str, parts: list[str]) -> list[str]:
    """The organisation, the project and the repository."""
    if parts[:1] == ["v3"]:
        return parts[1:]
    if host != "dev.azure.com":
        parts = [host.partition(".")[0], *parts]
    parts = [part for part in parts if part not in ("defaultcollection", "_full", "_optimized")]
    if parts[1:2] in (["_git"], ["_ssh"]):  # the project has its repository's name
        return [parts[0], *parts[2:3], *parts[2:]]
    return [part for part in parts if part not in ("_git", "_ssh")]


def _without_https_prefix(parts: list[str]) -> list[str]:
    """Bitbucket Server puts `scm/` before a path, and Gerrit `a/`. Neither is in the ssh address."""
    if parts[1:2] == ["scm"] and parts[0] in _BITBUCKET_ROOTS:
        parts = parts[1:]
    if parts[:2] in (["r", "a"], ["gerrit", "a"]):
        parts = parts[1:]
    is_prefixed = (parts[:1] == ["scm"] and len(parts) > 2) or (parts[:1] == ["a"] and len(parts) > 1)
    return parts[1:] if is_prefixed else parts
