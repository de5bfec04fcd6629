import json
import os
import shutil
from datetime import UTC, datetime

from support.transcripts import SAMPLES
from vault_core.draft.compose import compose
from vault_core.transcript.reading import catch_up


def work(t):
    return t.prompt("Add the coupon form").edit("coupon.py").reply("Added the coupon form.")


def test_a_fork_is_known_from_its_own_records(tmp_path):
    reading = catch_up(shutil.copy(SAMPLES / "transcripts/forked.jsonl", tmp_path / "f.jsonl"))
    draft = compose(reading, reading.cwd)
    assert reading.forked
    assert (draft.goal, draft.title) == (
        "In this fork, try returning None.",
        "In this fork, try returning None",
    )
    assert reading.began == datetime(2027, 1, 2, 12, 48, 40, 373000, UTC)


def test_a_fork_is_known_from_its_sibling(t):
    fork = work(t).fork(t.path.with_name("another.jsonl"))
    fork.prompt("Add gift cards").edit("gift.py").reply("Added gift cards.")
    assert (catch_up(fork.path).parent, fork.draft().files) == ("first", ["gift.py"])
    assert (catch_up(t.path).forked, t.draft().files) == (False, ["coupon.py"])


def test_the_time_of_the_fork_is_enough_when_the_parent_is_gone(t):
    fork = work(t).fork(t.path.with_name("another.jsonl"))
    t.path.unlink()
    forked_at = datetime(2027, 1, 2, 9, 0, 3, 500000, UTC)
    reading = catch_up(fork.path, forked_at=forked_at)
    assert (reading.forked, reading.parent, reading.began, compose(reading, t.cwd)) == (True, "", None, None)
    fork.prompt("Add gift cards").edit("gift.py")
    assert compose(catch_up(fork.path, reading, forked_at=forked_at), t.cwd).files == ["gift.py"]


def test_a_branch_names_its_parent(t):
    t.user("Add the coupon form", forkedFrom={"sessionId": "elder", "messageUuid": "m"})
    t.prompt("Add gift cards").reply("Added.")
    assert (catch_up(t.path).parent, t.draft().goal) == ("elder", "Add gift cards.")


def test_a_fork_of_a_compacted_session_starts_at_its_summary(t):
    work(t).compact("1. Primary Request and Intent: coupons").prompt("Style it").edit("style.css").reply(
        "Styled."
    )
    fork = t.fork(t.path.with_name("another.jsonl"))
    records = fork.path.read_text().splitlines(keepends=True)
    start = next(n for n, line in enumerate(records) if json.loads(line).get("isCompactSummary"))
    fork.path.write_text("".join(records[start:]))
    later = datetime(2027, 1, 3, tzinfo=UTC).timestamp()
    os.utime(t.path, (later, later))
    fork.prompt("Add gift cards").edit("gift.py").reply("Added gift cards.")
    assert (catch_up(fork.path).parent, fork.draft().files) == ("first", ["gift.py"])


def test_a_fork_of_a_fork_names_the_nearer_parent(t):
    second = work(t).fork(t.path.with_name("second.jsonl")).prompt("Add gift cards").reply("Added.")
    third = second.fork(t.path.with_name("third.jsonl")).prompt("Add refunds").reply("Added.")
    assert (catch_up(third.path).parent, third.draft().goal) == ("second", "Add refunds.")
