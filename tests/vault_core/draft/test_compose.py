from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.transcripts import SAMPLES, Transcript
from vault_core.draft import paths
from vault_core.draft.compose import PROSE_LIMIT, compose
from vault_core.transcript.reading import catch_up

PROSE = ("title", "goal", "left_off", "next_steps", "done", "decisions", "dead_ends", "blockers")


def lines_of(draft):
    values = (getattr(draft, name) for name in PROSE)
    return [line for value in values for line in ([value] if isinstance(value, str) else value)]


def test_the_coding_sample():
    draft = compose(catch_up(SAMPLES / "transcripts/coding.jsonl"), "/home/dev/shop")
    assert draft.goal == "The cart total drops the cents. Fix it and add a test."
    assert "rounds to cents" in draft.left_off
    assert draft.next_steps == ["Support discount codes"]
    assert draft.decisions == ["I chose round() over Decimal because prices arrive as floats."]
    assert (draft.files, draft.commits) == (["cart.py", "test_cart.py"], ["abeb218 Fix cart total rounding"])
    assert (draft.status, draft.blockers, draft.branch) == ("finished", [], "main")


def test_an_empty_session_has_no_draft(t):
    assert t.draft() is None
    assert t.brief("Some context").user("<command-name>/clear</command-name>").draft() is None
    assert t.prompt("hello").reply("Hello. How can I help?").draft() is None


def test_a_headless_run_has_a_draft_only_if_it_changed_something(tmp_path):
    t = (
        Transcript(tmp_path / "run.jsonl", entrypoint="sdk-cli")
        .prompt("Summarise the log")
        .reply("It is quiet.")
    )
    assert t.draft() is None
    assert t.prompt("Fix the typo").bash("sed -i s/teh/the/ README.md").reply("Fixed the typo.").draft()


def test_a_passing_question_is_not_substantial(t):
    assert not t.prompt("Which port is it on?").bash("cat .env").reply("Port 8000.").draft().substantial
    assert t.prompt("Change it").edit(".env").reply("Changed.").draft().substantial


def test_files_are_the_projects_and_the_most_edited_come_first(t):
    t.prompt("Add coupons").edit("a.py").edit("b.py").edit(".claude/worktrees/x/b.py").edit("/tmp/try.py")
    t.edit("/home/dev/.claude/plans/plan.md").edit("../shop2/c.py").edit(".claude/plans/p.md")
    draft = t.reply("Changed /home/dev/shop/a.py and /home/dev/other/c.py today.").draft()
    assert draft.files == ["b.py", "a.py"]
    assert draft.left_off == "Changed a.py and ~/other/c.py today."


def test_the_root_of_a_folder_that_is_gone_is_guessed_from_the_edits():
    assert paths.likely_root("/home/dev/shop/src", ["/home/dev/shop/README.md"]) == "/home/dev/shop"
    assert paths.likely_root("/home/dev/src/shop", ["/home/dev/src/other/a.py"]) == "/home/dev/src/shop"


def test_commits_are_read_from_results(t):
    t.prompt("Commit it").bash("git commit -m 'Rejected'", "hook failed", failed=True).commit(
        "aaaaaaa", "Frist"
    )
    t.bash('git commit --amend -m "First"', "[main bbbbbbb] First")
    t.bash("git commit -qm 'Quiet' && git log --oneline -2", "ccccccc Quiet\nbbbbbbb First")
    t.bash("git commit -m 'Then' && git push", "[main ddddddd] Then\nrejected", failed=True)
    t.bash("cat old.log", "[main eeeeeee] Someone else's")
    assert t.reply("Committed.").draft().commits == ["bbbbbbb First", "ccccccc Quiet", "ddddddd Then"]


def test_done_holds_results_and_not_praise(t):
    reply = "I've added a size chart.\n\n**Removed:**\n- The old `sizes.html`\n- The unused stylesheet"
    reply += "\n\nIt all feels lovely now!"
    t.prompt("Add a size chart").edit("a.py").reply(reply).prompt("Fix the footer").edit("b.py")
    t.bash("gh pr create", "https://example.com/acme/shop/pull/7")
    assert t.reply("Fixed the footer links.").draft().done == [
        "Added a size chart.",
        "Removed: The old `sizes.html`; The unused stylesheet.",
        "Pull request: https://example.com/acme/shop/pull/7",
    ]


def test_a_vague_report_gives_way_to_its_commit(t):
    t.prompt("See the review").edit("a.py").commit("abc1234", "fix: escape the coupon code")
    t.reply("All feedback addressed.").prompt("Fix the footer").edit("b.py").reply("Fixed the footer links.")
    assert t.draft().done == ["Escape the coupon code."]


def test_in_a_session_of_research_the_answers_are_what_was_done(t):
    t.prompt("Why is checkout slow?").bash("ls").reply("Each cart row makes its own tax query.")
    assert t.prompt("And search?").reply("It lacks an index.").draft().done == [
        "Each cart row makes its own tax query."
    ]


def test_a_reviews_findings_are_what_was_done(t):
    t.prompt("Review the login code")
    for _ in range(8):
        t.bash("cat login.py")
    reply = "The login code has two faults, and the first of them would let a stranger take over any account "
    reply += "for which they can guess the address, however old the link in the mail may be.\n\n"
    draft = t.reply(reply + "### 1. Tokens never expire\nSee `reset.py`.").draft()
    assert draft.done == ["Tokens never expire: See `reset.py`."]


def test_a_long_session_fits_the_budget_and_repeats_nothing(t):
    for n in range(60):
        words = " ".join(f"w{n}x{k}" for k in range(14))
        reply = f"Added `{n}` {words}. I chose a{n} because {words.replace('w', 'v')}."
        reply += f"\n\nNext: {words.replace('w', 'u')}."
        t.prompt(f"Add part {n}").remark(f"Tried {words.replace('w', 'y')} but it didn't work.").edit(
            f"{n}.py"
        ).reply(reply)
    lines = lines_of(t.draft())
    assert 2000 < len("\n".join(lines)) <= PROSE_LIMIT
    assert len(set(lines)) == len(lines)


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "# ",
    "**",
    "`",
    "```",
    ":",
    ". ",
    "?",
    "| ",
    "(",
    "Next: ",
    "Want me to ",
    "Removed ",
]
PIECES += [
    "because ",
    "didn't work ",
    "word ",
    "日本語",
    "。",
    "\x1b[2J",
    "\u2028",
    "[a](b)",
    "Done",
    "<",
    "1. ",
]
MARKDOWN = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(MARKDOWN, min_size=6, max_size=6), st.booleans())
def test_any_text_gives_single_lines(tmp_path_factory, texts, is_finished):
    t = Transcript(tmp_path_factory.mktemp("any") / "session.jsonl")
    t.prompt(texts[0]).remark(texts[1]).edit("a.py").commit("abc1234", f"x{texts[2]}").reply(texts[3])
    t.prompt(texts[4]).tool("ExitPlanMode", {"plan": texts[1]}).edit("b.py").todos(pending=texts[:1])
    draft = (t.reply(texts[5]).recap(texts[2]) if is_finished else t).draft()
    assert draft.title
    assert all(len(line.splitlines()) <= 1 and "\x1b" not in line for line in lines_of(draft) + draft.commits)


@pytest.mark.parametrize(
    "unit", ["(", "`a ", "[", "*", "a. ", "- a:\n", "<system-x>", 'git commit -m "', "x=1 ", "\n", "あ"]
)
def test_a_huge_repetitive_text_is_cut(t, unit):
    text = unit * (300_000 // len(unit))
    t.prompt(f"Fix it {text}").bash(text, text, failed=True).edit("a.py").reply(text)
    assert len(str(asdict(t.draft()))) < 2 * PROSE_LIMIT
