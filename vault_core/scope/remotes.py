"""Which addresses name one repository. A hook imports this only for a repository that is new to it."""

_HOST_PREFIXES = ("ssh.", "altssh.", "www.")  # the first two are for ssh over port 443
# On these hosts a path starts with its owner, who may be called `a` or `scm`.
_OWNER_FIRST = ("github.", "gitlab.", "bitbucket.org", "codeberg.org")
_BITBUCKET_ROOTS = ("bitbucket", "stash", "git")
_GERRIT_ROOTS = ("r", "gerrit")


def key(remote: str) -> str:
    """Equal for all of a host's forms of one address. `remote` is as `normalise_remote` gives it."""
    if not remote or remote.startswith("/"):
        return remote
    host, *parts = filter(None, remote.lower().replace("%20", " ").split("/"))
    for prefix in _HOST_PREFIXES:
        host = host.removeprefix(prefix)
    if host == "dev.azure.com" or host.endswith(".visualstudio.com"):
        host, parts = "dev.azure.com", _azure_path(host, parts)
    elif host.startswith("git-codecommit"):
        host = host.replace("-fips", "")
    elif not host.startswith(_OWNER_FIRST):
        parts = _without_https_prefix(host, parts)
    return "/".join([host, *parts])


def overlap(first: str, second: str) -> bool:
    """Each is one address, or several as `vault_remote` gives them."""
    return not set(map(key, first.split())).isdisjoint(map(key, second.split()))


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


def _without_https_prefix(host: str, parts: list[str]) -> list[str]:
    """Bitbucket Server puts `scm/` before a path, and Gerrit `a/`. Neither is in the ssh address.

    Nor is the folder that the web server may have put them in, of which only the usual names are known.
    """
    is_gerrit = parts[1:2] == ["a"] or "gerrit" in host or "review" in host
    roots = _BITBUCKET_ROOTS if parts[1:2] == ["scm"] else _GERRIT_ROOTS if is_gerrit else ()
    if len(parts) > 1 and parts[0] in roots:
        parts = parts[1:]
    is_prefixed = (parts[:1] == ["scm"] and len(parts) > 2) or (parts[:1] == ["a"] and len(parts) > 1)
    return parts[1:] if is_prefixed else parts
