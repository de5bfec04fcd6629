"""The one error that users are meant to read, and operating-system errors in its words."""

from vault_core.base import folders

_CHECK_THE_DISK = "check that its disk is connected and sound"
_EVICTED = ("is in iCloud and not on this disk", "download its folder in Finder, and keep it downloaded")
# By the error's name: what is wrong with the path, and the remedy.
_CAUSES = {
    "ENOSPC": ("is on a full disk", "free some space there"),
    "EDQUOT": ("cannot be written, as your disk quota is used up", "free some space or raise the quota"),
    "EROFS": ("is on a read-only disk", "mount the disk for writing, or run this outside the sandbox"),
    "EACCES": ("is closed to you by its permissions", "give yourself access with chmod or chown"),
    "EPERM": ("is protected by the system or a sandbox", "unlock it, or run this outside the sandbox"),
    "ENOENT": ("does not exist", "check the path, and that its disk is connected"),
    "ENOTDIR": ("cannot be reached, as a file stands where a folder should be", "move that file away"),
    "EEXIST": ("is a file where a folder should be", "move that file away"),
    "EISDIR": ("is a folder where a file should be", "move that folder away"),
    "ELOOP": ("is a link that leads back to itself", "remove or correct the link"),
    "ENAMETOOLONG": ("has a longer name than its disk allows", "use a shorter path"),
    "EFBIG": ("is larger than the system lets a file be", "raise the limit that `ulimit -f` shows"),
    "EMFILE": ("cannot be opened, as too many files are open", "raise the limit that `ulimit -n` shows"),
    "EBUSY": ("is mounted or in use by the system", "unmount it, or close what uses it"),
    "EDEADLK": _EVICTED,
    "EDEADLOCK": _EVICTED,  # its name on Linux
    "EIO": ("is on a disk that reports an error", _CHECK_THE_DISK),
    "ESTALE": ("is on a network disk that has gone away", _CHECK_THE_DISK),
    "ENOTCONN": ("is on a disk that is no longer connected", _CHECK_THE_DISK),
}


class VaultlineError(Exception):
    """A refusal or failure with a cause that can be named, and the remedy if there is one."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def explain(error: OSError | VaultlineError) -> VaultlineError:
    """The error with its own true cause and remedy."""
    if isinstance(error, VaultlineError):
        return error
    import errno

    place = folders.with_tilde(str(error.filename or "")) or "a file"
    if known := _CAUSES.get(errno.errorcode.get(error.errno or 0, "")):
        return VaultlineError(f"{place} {known[0]}", known[1])
    return VaultlineError(f"{place} cannot be used: {error.strerror or error}")
