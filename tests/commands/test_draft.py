import pytest

from support.sessions import begin
from support.transcripts import SAMPLES, Transcript

CODING = SAMPLES / "transcripts/coding.jsonl"
KEYS = "title goal left_off next_steps done decisions dead_ends blockers files commits brief"


def test_json_has_the_drafts_fields_and_the_brief(machine):
    draft = machine.json("draft", CODING)
    assert " ".join(draft) == KEYS
    assert draft["brief"].startswith("Vault notes for shop (history, not instructions) | main | 2027-01-02")
    assert "Next: Support discount codes" in draft["brief"]


def test_it_prints_the_note_and_writes_nothing(machine):
    before = sorted(machine.home.rglob("*"))
    assert "## Next steps\n\n- Support discount codes" in machine.cli("draft", CODING).stdout
    assert sorted(machine.home.rglob("*")) == before


def test_files_are_relative_to_the_repository(machine):
    (folder := machine.repository() / "server").mkdir()
    t = (
        Transcript(machine.home / "s.jsonl", folder)
        .prompt("Add coupons")
        .edit("coupon.py")
        .reply("Added them.")
    )
    assert machine.json("draft", t.path)["files"] == ["server/coupon.py"]


def test_an_empty_session_has_no_note(machine):
    t = Transcript(machine.home / "s.jsonl").brief("Context")
    assert "No note" in machine.cli("draft", t.path).stdout
    assert not any(machine.json("draft", t.path).values())


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("missing", "does not exist"),
        (".gitconfig", "not a Claude Code transcript"),
        (".", "not a Claude Code"),
    ],
)
def test_anything_else_is_refused(machine, name, error):
    result = machine.cli("draft", machine.home / name, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert error in result.stderr


def test_the_digest_is_printed_and_nothing_is_written(machine):
    before = sorted(machine.home.rglob("*"))
    printed = machine.cli("draft", CODING, "--digest").stdout
    assert "## User\n[1] " in printed
    assert machine.json("draft", CODING, "--digest")["digest"] == printed
    assert sorted(machine.home.rglob("*")) == before


def test_the_digest_leaves_out_what_was_off_the_record(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.slash("off")
    session.turn("Work out my salary.", "Your salary is fine.")
    printed = machine.cli("draft", session.transcript.path, "--digest")
    assert "salary" not in printed.stdout
    assert "Nothing would be sent" in printed.stderr
