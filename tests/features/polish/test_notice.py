import pytest

from support.sessions import Session, opening
from vault_features.polish import notice


@pytest.mark.parametrize(
    ("text", "line"), [("", notice.OFFER), ("Polish = true", notice.CHANGE), ("polish = false", "")]
)
def test_each_user_is_told_once_at_a_start_that_someone_sees(machine, shop, text, line):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text(text)
    headless = Session(machine, shop)
    headless.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    assert headless.start().message == ""
    assert [opening(machine, shop).message for _ in range(2)] == [line, ""]


def test_the_line_waits_until_a_broken_file_is_corrected(machine):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("polish = tru")
    assert notice.pending() == ""
    machine.config.write_text("polish = true")
    assert notice.pending() == notice.CHANGE
