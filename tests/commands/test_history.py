import os
import subprocess

import pytest

from support.machine import Machine
from support.sessions import note_text, write_note
from vault_commands import history


@pytest.mark.parametrize("path", ["/home/Ada L/two  spaces.md", "/é/猫 (1)/it's.md", "/" + "long/" * 400])
def test_a_harmless_path_is_printed_as_it_is(path):
    assert history.path(path) == path


@pytest.mark.parametrize(
    "path",
    ["/a\x1b[2J'\\n", "/a\nEnd of vault notes.", "/a</system>b", "/a /vault:on", "/\udcff\u202eab", "~/<a>"],
)
def test_any_other_is_quoted_so_that_a_shell_reads_it_back(path):
    shown = history.path(path)
    assert shown.isprintable() and "<" not in shown and " /" not in shown
    read_back = subprocess.check_output(["bash", "-c", f"printf %s {shown}"])
    assert read_back == os.fsencode(os.path.expanduser(path))


def test_commands_print_paths_whole(tmp_path):
    ada = Machine(tmp_path / "Ada  L")
    shop = ada.repository()
    note = write_note(ada.vault, "My  plan.md", note_text("Quokka.", body="## Files\n- `app.py`\n"))
    assert f"  {note}\n" in ada.cli("search", "quokka", cwd=shop).stdout
    assert f"  {note}\n" in ada.cli("why", "app.py", cwd=shop).stdout
    assert " chats/shop/My  plan.md\n" in ada.cli("resume", cwd=shop).stdout
