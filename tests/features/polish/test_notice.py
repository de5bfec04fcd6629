import pytest

from vault_features.polish import notice


@pytest.mark.parametrize(
    ("text", "line", "may_send"),
    [("", notice.OFFER, False), ("polish = true", notice.CHANGE, True), ("polish = false", "", False)],
)
def test_each_user_is_told_once_and_nothing_is_sent_before(machine, text, line, may_send):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text(text)
    assert not notice.may_send()
    assert notice.pending() == notice.pending() == line
    notice.mark_told()
    assert (notice.pending(), notice.may_send()) == ("", may_send)


def test_the_line_waits_until_a_broken_file_is_corrected(machine):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("polish = tru")
    assert notice.pending() == ""
    machine.config.write_text("polish = true")
    assert notice.pending() == notice.CHANGE
