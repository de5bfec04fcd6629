import errno

import pytest

from vault_core.base import files
from vault_core.base.errors import explain


@pytest.mark.parametrize(
    ("number", "cause", "remedy"),
    [
        (errno.ENOSPC, "~/vault is on a full disk", "free some space"),
        (errno.EROFS, "~/vault is on a read-only disk", "mount the disk for writing"),
        (errno.EACCES, "~/vault is closed to you by its permissions", "chmod"),
        (errno.EDOM, "~/vault cannot be used: odd", ""),
    ],
)
def test_each_error_has_its_own_cause_and_remedy(machine, number, cause, remedy):
    error = explain(OSError(number, "odd", str(machine.vault)))
    assert str(error) == cause
    assert remedy in error.hint


def test_a_failed_write_names_the_file_and_not_its_scratch_copy(machine):
    (machine.home / "note.md").mkdir()
    with pytest.raises(OSError) as raised:
        files.write(machine.home / "note.md", b"")
    assert str(explain(raised.value)) == "~/note.md is a folder where a file should be"
