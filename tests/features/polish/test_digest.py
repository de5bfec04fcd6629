import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import secrets
from support.transcripts import Transcript
from vault_core.notes.draft import Draft
from vault_core.redact.hidden import Hidden
from vault_core.transcript.events import Prompt, Said
from vault_features.polish import digest, passages


@pytest.fixture
def t(machine):
    return Transcript(machine.home / "s.jsonl")


def made(t, **options):
    return digest.of_transcript(t.path, root=t.cwd, hidden=Hidden(), **options)


def of_turns(turns):
    def events():
        for number, (prompt, reply) in enumerate(turns, 1):
            yield Prompt(number, prompt, "", "", None)
            yield Said("text", reply, True)

    return digest.make(events(), [], hidden=Hidden())


def test_a_session_becomes_numbered_lines_under_who_said_them(t):
    t.prompt("Fix the cart").remark("Let me read the file.").edit("cart.py")
    t.remark("The total is a float, which loses cents. Let me fix it.").bash("pytest", "3 passed")
    t.commit("abc1234", "Round totals\n\nFloats lost\ncents.\n\nCo-Authored-By: Claude <c@example.com>")
    t.edit("tax.py").reply("<thinking>Hm.</thinking>## Result\n- **Totals** are right\n- Tax is next")
    assert made(t).text.split("\n\n")[1:-1] == [
        "## User\n[1] Fix the cart",
        "## Claude, while working\n[2] The total is a float, which loses cents.",
        "## Commit\n[3] Committed abc1234: Round totals\n[4] Floats lost cents.",
        "## Claude\n[5] Result:\n[6] - Totals are right\n[7] - Tax is next",
        "## Facts at the end, from the tools\n"
        "[8] The last command with `pytest` showed no failure. Files were edited after it.\n"
        "[9] Edited, with no commit seen afterwards: tax.py\n"
        "[10] No push was seen after the last commit.",
    ]


@pytest.mark.parametrize("body", ['"Cents were lost."', "\"$(cat <<'EOF'\nCents were lost.\nEOF\n)\""])
def test_plans_pull_requests_and_open_tasks_are_sent(t, body):
    t.prompt("Ship it").tool("ExitPlanMode", {"plan": "Round late."}).todos(
        pending=["Tax"], completed=["Old"]
    )
    t.bash(f'git push && gh pr create --title "Round totals" --body {body}', "https://example.com/s/pull/7")
    assert list(made(t.interrupt()).lines.values())[1:] == [
        "Round late.",
        "Round totals",
        "Cents were lost.",
        "The last command with `git push` succeeded.",
        "Pull request: https://example.com/s/pull/7",
        "Not ticked off in the task list: Tax",
        "The user interrupted the last turn.",
    ]


def test_a_failing_check_is_named_but_not_its_output_nor_a_missing_script(t):
    t.prompt("Test it").bash("pytest", "FAILED test_tax.py::test_vat\nsalary = 9", failed=True)
    text = made(t.bash("npm run lint", 'Missing script: "lint"', failed=True)).text
    assert "`pytest` failed at `test_tax.py::test_vat`" in text
    assert "salary" not in text
    assert "lint" not in text


@pytest.mark.parametrize(("output", "is_committed"), [("hook output ...", True), ("no changes added", False)])
def test_a_commit_counts_when_a_hook_crowds_out_gits_answer(t, output, is_committed):
    text = made(t.prompt("Commit").edit("cart.py").bash('git commit -am "Round totals" | head', output)).text
    assert ("Round totals" in text, "no commit seen" not in text) == (is_committed, is_committed)


def test_a_commit_in_a_scratch_repository_is_not_the_projects(t):
    t.prompt("Try it").edit("cart.py").bash(
        "cd /tmp/x && git init && git commit -m Trial", "[main abc1234] Trial"
    )
    text = made(t).text
    assert "Trial" not in text
    assert "no commit seen afterwards: cart.py" in text


def test_a_formatter_outdates_a_failed_check(t):
    t.prompt("Lint it").bash("ruff check", "E501", failed=True)
    assert "`ruff check` failed.\n" in made(t).text
    assert "`ruff check` failed. Files were edited after it." in made(t.bash("ruff format")).text


def test_a_push_that_was_refused_is_a_fact(t):
    t.prompt("Ship it").commit("abc1234", "Round").bash("git push | tail", " ! [rejected] main -> main")
    assert "`git push` failed." in made(t).text
    assert "`git push` succeeded." in made(t.bash("git push")).text


def test_a_commit_that_the_user_made_in_the_shell_counts(t):
    t.prompt("Fix the cart").edit("cart.py").reply("Fixed.").user(
        "<bash-input>git commit -am Round</bash-input>"
    )
    text = made(t.user("<bash-stdout>[main abc1234] Round</bash-stdout><bash-stderr></bash-stderr>")).text
    assert "Committed abc1234: Round" in text
    assert "no commit seen" not in text


def test_with_an_off_span_nothing_that_retells_the_session_is_sent(t):
    t.prompt("Fix the cart").reply("Fixed.")
    start = t.size
    t.prompt("Work out my salary").reply("The salary is fine.")
    end = t.size
    t.raw({"type": "mode"}).prompt("Fix the tax").reply("Done.")
    t.title("salary title").recap("salary recap").compact("salary summary")
    assert all(f"salary {kind}" in made(t).text for kind in ("title", "recap", "summary"))
    assert list(made(t, off=[(start, end)]).lines.values()) == [
        "Fix the cart",
        "Fixed.",
        "Fix the tax",
        "Done.",
    ]


def test_what_was_hidden_anywhere_is_removed_everywhere(t):
    t.prompt("Use Zq7plumXv91k").reply("Yes.").prompt("For <private>Kowalczyk</private>").rewind()
    t.prompt("Go on").bash("cat .env", "DB_PASSWORD=Zq7plumXv91k").commit("abc1234", "Bill Kowalczyk")
    text = made(t).text
    assert "Use [redacted]" in text
    assert "Bill [private]" in text


def test_a_secret_is_not_cut_in_two_or_hidden_from_redaction():
    token = secrets.github_token()
    for padding in (590, passages.LONGEST_PASSAGE // 2 - 10):
        assert token[:10] not in of_turns([("." * padding + token + " word" * 6000, "Yes.")]).text
    long_private = "Go. " * 4000 + "<private>" + "word " * 4000 + "Kowalczyk</private>"
    assert "private>" not in of_turns([(long_private, "Yes.")]).text
    assert token[-10:] not in of_turns([(f"{token[:20]}\u200b\x1b[0m{token[20:]}", "Yes.")]).text


def test_a_resumed_session_sends_its_note_and_only_the_later_turns(t):
    first = made(t.prompt("Fix the cart").reply("The cart works."))
    note = Draft(title="Cart", decisions=["Round late, as `tax.py` needs cents."])
    assert made(t, written=note, since=first.last_turn).text == ""
    second = made(t.prompt("Now the tax").reply("It works."), written=note, since=first.last_turn)
    assert list(second.lines.values()) == [
        "title: Cart",
        "decisions: Round late, as `tax.py` needs cents.",
        "Now the tax",
        "It works.",
    ]
    assert second.last_turn == first.last_turn + 1


def test_a_long_session_loses_detail_and_not_its_middle():
    def reply(n):
        return f"Result {n}.\n\n" + "\n\n".join(f"Detail {n}-{k}. " + "word " * 80 for k in range(6))

    text = of_turns((f"Request {n}.", reply(n)) for n in range(60)).text
    assert 30_000 < len(text) <= digest.MOST_CHARACTERS
    assert all(f"Request {n}." in text and f"Result {n}." in text for n in range(60))
    assert "Detail 59-4" in text
    assert "Detail 30-4" not in text


def test_memory_is_bounded_and_every_part_of_a_huge_session_is_kept(monkeypatch):
    monkeypatch.setattr(passages, "MOST_KEPT", 30_000)
    of_turns([("Load", "the patterns")])
    tracemalloc.start()
    text = of_turns((f"Request {n}.", f"Result {n}. " + "." * 1000) for n in range(2000)).text
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_500_000  # the session itself is larger
    numbers = [int(number) for number in re.findall(r"Request (\d+)", text)]
    assert (numbers[0], numbers[-1], len({number // 200 for number in numbers})) == (0, 1999, 10)


TRICKS = [
    "\n",
    "\r",
    "\u2028",
    "\x85",
    "[2] ",
    "## User",
    "/clear",
    " @/etc/hosts",
    "```",
    "- ",
    "word",
    "。",
]


@given(st.lists(st.sampled_from(TRICKS) | st.text(max_size=5), max_size=30).map("".join))
def test_session_text_cannot_pose_as_anything_else(text):
    result = of_turns([(text, text), ("Go on", "Yes.")])
    rows = [row for row in result.text.splitlines()[1:-1] if row not in ("", "## User", "## Claude")]
    assert rows == [f"[{number}] {line}" for number, line in result.lines.items()]
    assert not any(re.search(r"(?:^|\s)(?:@|\[\d+\])", line) for line in result.lines.values())
    assert result.text.startswith("A coding session")


def test_an_edit_that_never_happened_is_a_fact(t):
    t.prompt("Write the guide").tool("Write", {"file_path": f"{t.cwd}/GUIDE.md"}, "Not allowed", failed=True)
    t.edit("cart.py").reply("I wrote the guide.")
    assert "The last edit was refused or failed for: GUIDE.md\n" in made(t).text
