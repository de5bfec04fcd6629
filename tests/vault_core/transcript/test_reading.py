from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.transcripts import SAMPLES, Transcript
from vault_core.base import plaintext
from vault_core.brief import text
from vault_core.draft.compose import compose
from vault_core.redact.hidden import Hidden
from vault_core.transcript.reading import Reply, catch_up, dumps, loads

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
STEPS = {
    "prompt": lambda t, n: t.prompt(f"Add feature number {n}, with the key {TOKEN}"),
    "assent": lambda t, n: t.prompt("yes"),
    "reply": lambda t, n: t.reply(
        f"Added part {n} rather than a copy.\n\nNext: test part {n}. Shall I push?"
    ),
    "remark": lambda t, n: t.remark(f"The cache {n} didn't work, because it is shared."),
    "edit": lambda t, n: t.edit(f"src/part{n % 5}.py"),
    "fail": lambda t, n: t.bash("pytest", f"FAILED test_{n}.py::test_it", failed=True),
    "pass": lambda t, n: t.bash("pytest", "3 passed"),
    "commit": lambda t, n: t.commit(f"{n:07x}", f"Change {n}\n\nIt is needed because of case {n}."),
    "ours": lambda t, n: t.slash("vault:resume"),
    "interrupt": lambda t, n: t.interrupt(),
    "compact": lambda t, n: t.compact(f"7. Pending Tasks:\n- Write chapter {n}"),
    "rewind": lambda t, n: t.prompt("A slip").rewind().prompt(f"Fix bug {n}"),
    "agent": lambda t, n: t.subagent(f"a{n}").edit(f"agent{n}.py"),
    "title": lambda t, n: t.title(f"The title of take {n}"),
    "many": lambda t, n: [
        t.prompt(f"Fix case {n} {k}").edit(f"{k}.py").reply("Fixed it.") for k in range(25)
    ],
}


def read_in_parts(path, cuts, **options):
    whole, reading = path.read_bytes(), None
    for cut in [*sorted(int(cut * len(whole)) for cut in cuts), len(whole)]:
        path.write_bytes(whole[:cut])
        reading = loads(dumps(catch_up(path, reading, **options)))
        assert TOKEN.encode() not in dumps(reading)
    return reading


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    steps=st.lists(st.sampled_from(sorted(STEPS)), min_size=1, max_size=25),
    cuts=st.lists(st.floats(0, 1), max_size=8),
    span=st.none() | st.tuples(st.floats(0, 1), st.floats(0, 0.3)),
)
def test_any_way_of_splitting_reads_gives_the_same_draft(tmp_path_factory, steps, cuts, span):
    t = Transcript(tmp_path_factory.mktemp("split") / "session.jsonl")
    for number, step in enumerate(steps):
        STEPS[step](t, number)
    off = [(int(span[0] * t.size), int(sum(span) * t.size))] if span else []
    assert compose(read_in_parts(t.path, cuts, off=off), t.cwd) == t.draft(off=off)


@pytest.mark.parametrize(
    "sample", sorted((SAMPLES / "transcripts").glob("*.jsonl")), ids=lambda path: path.stem
)
def test_a_sample_read_in_parts_gives_the_same_draft(tmp_path, sample):
    path = tmp_path / "copy.jsonl"
    path.write_bytes(sample.read_bytes())
    whole = compose(catch_up(path), "/home/dev/shop")
    assert whole == compose(read_in_parts(path, [n / 97 for n in range(97)]), "/home/dev/shop")


def test_what_was_read_is_not_read_again(t):
    t.prompt("Add coupons").reply("x" * 3000).prompt("Add MIDDLE").reply("y" * 3000)
    before = catch_up(t.path)
    t.path.write_bytes(t.path.read_bytes().replace(b"MIDDLE", b"edited"))
    after = catch_up(t.prompt("More").path, before)
    assert b"MIDDLE" in dumps(after)
    assert before.offset < after.offset == t.size


def test_a_missing_or_shortened_transcript_keeps_what_was_known(t):
    reading = catch_up(t.prompt("Add coupons").edit("coupon.py").reply("Added coupons.").path)
    t.path.write_bytes(t.path.read_bytes()[:500])
    assert catch_up(t.path, reading) == reading
    t.path.unlink()
    assert catch_up(t.path, reading) == reading


def test_work_after_a_transcript_was_deleted_joins_what_was_known(t):
    reading = catch_up(t.prompt("Add coupons").edit("coupon.py").reply("Added coupons. " * 200).path)
    t.path.unlink()
    t.prompt("Add refunds").edit("refund.py").reply("Added refunds.")
    assert compose(catch_up(t.path, reading), t.cwd).files == ["coupon.py", "refund.py"]


@pytest.mark.parametrize("replies", [0, 20])
def test_a_replaced_transcript_is_read_from_its_start(t, replies):
    reading = catch_up(t.prompt("Add coupons").edit("coupon.py").reply("Added coupons.").path)
    t.path.unlink()
    other = Transcript(t.path).prompt("Add refunds")
    for _ in range(replies):
        other.reply("Thinking it over.")
    assert compose(catch_up(t.path, reading), t.cwd) == other.draft()


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b'{"version": "0"}', b'{"turns": 3}', b"\xff"])
def test_a_damaged_cache_is_no_reading(data):
    assert loads(data) is None


def test_a_reading_stays_small(t):
    def grow(start):
        for n in range(start, start + 400):
            t.prompt(f"Fix case {n}").edit(f"{n}.py").commit(f"{n:07x}", f"Fix {n}").reply("Fixed it. " * 50)
        return len(dumps(catch_up(t.path)))

    assert grow(0) * 1.05 > grow(400)
    assert "Fix case 0" in t.draft().goal


def test_every_kept_text_is_redacted_before_it_is_cut(t):
    t.branch = f"try-{TOKEN}"
    t.title(f"Use the key {TOKEN}").prompt("word " * 660 + TOKEN + " word" * 900).edit(f"{TOKEN}.txt")
    t.bash(f"pytest --token {TOKEN}", f"FAILED {TOKEN}", failed=True).commit(
        "abc1234", f"Use {TOKEN}\n\n{TOKEN}"
    )
    t.todos(pending=[f"Rotate {TOKEN}"]).refuse("Bash", {"command": "x"}, f"use {TOKEN} instead")
    t.reply("Start <private>" + "hush. " * 20_000).recap(f"Using {TOKEN}.").compact(TOKEN)
    t.assistant({"type": "tool_use", "id": "open", "name": "Bash", "input": {"command": TOKEN}}, "tool_use")
    kept = dumps(catch_up(t.path))
    assert TOKEN[:12].encode() not in kept
    assert b"hush" not in kept


def test_a_text_too_long_to_redact_whole_keeps_only_its_start(t):
    t.prompt("Read this. " + "word " * 210_000 + "<private>" + "word " * 9000 + "hush")
    kept = dumps(catch_up(t.path))
    assert b"Read this." in kept and b"hush" not in kept


class TestOff:
    def test_nothing_of_an_off_turn_is_kept(self, t):
        start = (
            t.title("All about zebra").prompt("Add coupons").edit("coupon.py").reply("Added coupons.").size
        )
        t.prompt("Study zebra").subagent("z").edit("zebra.py")
        started_while_off, end = t.call_id, t.size
        t.edit("zebra2.py").reply("The zebra is done.").prompt("Add refunds").reply("Added refunds.")
        t.notification(started_while_off).reply("The zebra agent is back.")
        t.prompt("Add taxes").reply("Added taxes.").recap("We did zebra.").compact("zebra").title(
            "Zebra and more"
        )
        reading = catch_up(t.path, off=[(start, end)])
        assert b"zebra" not in dumps(reading).lower()
        assert "Added taxes." in compose(reading, t.cwd).left_off

    def test_a_span_over_what_was_read_takes_it_back(self, t):
        start = t.prompt("Add coupons").reply("Added coupons.").size
        reading = catch_up(t.prompt("Study zebra").reply("Studied.").path)
        assert b"zebra" not in dumps(catch_up(t.path, reading, off=[(start, None)]))
        t.path.unlink()
        assert b"zebra" not in dumps(catch_up(t.path, reading, off=[(start, None)]))

    def test_a_later_span_drops_the_title(self, t):
        reading = catch_up(t.prompt("Add coupons").title("All about zebra").reply("Added coupons.").path)
        assert b"zebra" not in dumps(catch_up(t.path, reading, off=[(t.size, None)]))

    @pytest.mark.parametrize("is_named", [True, False])
    @pytest.mark.parametrize("is_over", [True, False])
    def test_the_reply_of_a_turn_that_went_off_is_dropped(self, t, is_named, is_over):
        size = t.prompt("Add coupons").edit("coupon.py").size
        reply = Reply(t.prompt_id * is_named, "About the zebra.")
        assert b"zebra" not in dumps(catch_up(t.path, off=[(size, size if is_over else None)], reply=reply))


@pytest.mark.parametrize("is_named", [True, False])
class TestLateReply:
    def test_it_is_in_the_draft_once(self, t, is_named):
        t.prompt("Add coupons").edit("coupon.py")
        reply = Reply(t.prompt_id * is_named, "Coupons now expire after a week.")
        early = catch_up(t.path, reply=reply)
        late = catch_up(t.reply(reply.text).path, early, reply=reply)
        for reading in (early, late):
            draft = compose(reading, t.cwd)
            assert (str(asdict(draft)).count("expire"), draft.status) == (1, "finished")

    def test_it_never_closes_the_next_turn(self, t, is_named):
        t.prompt("Add coupons").edit("coupon.py")
        reply = Reply(t.prompt_id * is_named, "Coupons now expire after a week.")
        t.reply(reply.text).prompt("Add refunds").edit("refund.py")
        assert t.draft(reply=reply).status == "interrupted"

    def test_that_of_our_own_command_is_dropped(self, t, is_named):
        t.prompt("Add coupons").interrupt().slash("vault:resume")
        reply = Reply(t.prompt_id * is_named, "Last time was about zebra.")
        assert b"zebra" not in dumps(catch_up(t.path, reply=reply))
        assert b"zebra" not in dumps(catch_up(t.reply(reply.text).prompt("Add refunds").path, reply=reply))


class TestOurOwnOutput:
    def test_our_commands_begin_a_session_but_are_no_work(self, t):
        t.slash("vault:resume").bash("vaultline resume", "Next: zebra").reply("We left off at zebra.")
        assert catch_up(t.path).began
        assert t.draft() is None
        assert t.prompt("Add refunds").reply("Refunds need a ledger.").draft().goal == "Add refunds."

    def test_a_prompt_typed_during_our_command_counts(self, t):
        t.slash("vault:resume").record(
            "attachment", attachment={"type": "queued_command", "prompt": "Add refunds"}
        )
        assert t.edit("refund.py").reply("Added refunds.").draft().files == ["refund.py"]

    def test_a_retelling_of_old_notes_is_no_session(self, t):
        t.prompt("Why did we drop the cache?").bash("'/opt/bin/vaultline' search cache", "old note")
        assert t.reply("We decided against it because it was stale.").draft() is None

    def test_chained_sessions_do_not_echo(self, tmp_path):
        brief = ""
        for n in range(20):
            t = Transcript(tmp_path / f"{n}.jsonl").brief(brief)
            t.prompt(f"Build the widget{n}x page").edit(f"w{n}.py").compact(
                f"{brief}\n7. Pending Tasks: none"
            )
            quoted = "\n".join(brief.splitlines()[1:3])
            t.reply(f"{brief}\n\nThe widget{n}x page now renders.\n\n{quoted}\n\nNext: style widget{n}x.")
            draft = t.draft()
            assert f"widget{n - 1}x" not in str(asdict(draft))
            header = text.header("shop", "main", "2027-01-02", n + 1)
            brief = text.compose(header, draft.goal, draft.left_off, draft.next_steps, draft.status, [])
        assert "Next: Style widget19x" in brief


@pytest.mark.parametrize("before", ["An open fence: ```", "Nothing much", "word " * 790])
@pytest.mark.parametrize("text", ["DB_PASSWORD=quokka7391zz", "See <private>quokka7391zz</private>"])
def test_a_short_text_is_learned_from_whatever_comes_before_it(t, before, text):
    t.prompt("Fix the login").remark(before).bash(f"echo {text}").reply("It was quokka7391zz all along.")
    assert b"quokka7391zz" not in dumps(catch_up(t.path))


@pytest.mark.parametrize("failed", [True, False])
@pytest.mark.parametrize(
    "line",
    [
        "connecting with password=quokka7391zz",
        "DB_PASS=\x1b[31mquokka7391zz\x1b[0m",
        "using postgres://app:quokka7391zz@db/shop",
        '{"api_key": "quokka7391zz"}',
        "keys:\n- name: SMTP_PASSWORD\n  value: quokka7391zz",
        "Authorization: Bearer quokka7391zz",
    ],
)
def test_a_secret_in_a_commands_output_is_hidden_where_a_reply_repeats_it(t, line, failed):
    t.prompt("Fix the login").bash("./connect", f"starting\n{line}\nbye", failed)
    hidden = Hidden()
    before = catch_up(t.path, hidden=hidden)
    kept = dumps(catch_up(t.reply("It tried quokka7391zz all along.").path, before, hidden=hidden))
    assert b"It tried [redacted] all along" in kept and b"quokka" not in kept


def test_a_secret_in_a_title_is_hidden_where_a_reply_repeats_it(t):
    t.prompt("Fix the login").title("Try password=quokka7391zz").reply("It tried quokka7391zz all along.")
    assert b"quokka" not in dumps(catch_up(t.path))


@pytest.mark.parametrize(
    "middle", ["Type ``` to open a block.\n", "```sh\n" + "make\n" * 2000 + "```\n"], ids=["mention", "code"]
)
def test_cutting_a_long_reply_leaves_its_last_words_outside_code(t, middle):
    t.prompt("Explain").reply("Some words.\n" * 500 + middle + "Some words.\n" * 1000 + "It works.")
    lines = catch_up(t.path).turns[0].texts("reply")[0].split("\n")
    assert lines[-1] == "It works."
    assert all(end < len(lines) - 1 for end in plaintext.fences(lines).values())
    assert not any("Some words." in lines[number] for number in plaintext.fenced(lines))


def test_a_secret_in_a_subagents_command_is_hidden_where_a_reply_repeats_it(t):
    t.prompt("Fix the login").subagent("helper").bash("mysql -pquokka7391zz shop")
    kept = dumps(catch_up(t.reply("It tried quokka7391zz all along.").path))
    assert b"It tried [redacted] all along" in kept
