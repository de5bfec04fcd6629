from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.transcripts import SAMPLES, Transcript
from vault_core.draft import paths
from vault_core.draft.compose import compose
from vault_core.transcript.reading import catch_up

PROSE = ("title", "goal", "left_off", "next_steps", "done", "decisions", "dead_ends", "blockers")


def lines_of(draft):
    values = (getattr(draft, name) for name in PROSE)
    return [line for value in values for line in ([value] if isinstance(value, str) else value)]


def test_the_coding_sample():
    draft = compose(catch_up(SAMPLES / "transcripts/coding.jsonl"), "/home/dev/shop")
    assert draft.goal == "Fix cart total rounding."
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
    assert draft.left_off.startswith("Changed a.py and ~/other/c.py today.")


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


def test_a_plain_session_gives_its_goal_closing_statement_and_next_step(t):
    t.prompt("Add the quokka exporter to the billing module")
    t.reply("The quokka exporter is written and its tests pass. Next, wire quokka into the nightly job.")
    draft = t.draft()
    assert draft.goal == "Add the quokka exporter to the billing module."
    assert draft.left_off == "The quokka exporter is written and its tests pass."
    assert draft.next_steps == ["Wire quokka into the nightly job"]


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("請求書のPDF出力を追加して。", "請求書のPDF出力を追加しました。"),
        ("Añade una tabla de tallas.", "He añadido la tabla de tallas."),
        ("Добавь экспорт счетов.", "Экспорт счетов готов."),
        ("장바구니 합계를 고쳐줘.", "장바구니 합계를 수정했습니다."),
    ],
)
def test_any_language_gives_a_goal_and_a_left_off(t, prompt, reply):
    draft = t.prompt(prompt).reply(reply).draft()
    assert (draft.goal, draft.left_off) == (prompt, reply)


def test_what_was_typed_in_mid_turn_is_never_quoted(t):
    aside = {"type": "queued_command", "prompt": "Add a zebra, because I am leaving on Friday"}
    t.prompt("Add coupons").record("attachment", attachment=aside).edit("coupon.py")
    assert "zebra" not in str(t.draft())


@pytest.mark.parametrize(
    "remark", ["Zed broke the export again.", "Zed says he never tests it.", "My boss Zed wants it today."]
)
def test_a_remark_about_a_person_is_never_quoted(t, remark):
    draft = t.prompt(f"{remark} Fix the export header.").edit("a.py").reply(f"{remark} It is fixed.").draft()
    assert (draft.goal, "Zed" in str(draft)) == ("Fix the export header.", False)


def test_a_long_session_gives_a_short_note(t):
    for n in range(60):
        words = " ".join(f"w{n}x{k}" for k in range(14))
        t.prompt(f"Add part {n}").edit(f"{n}.py").commit(f"{n:07x}", f"feat: add {words}")
        t.reply(f"Added {words}. I chose a{n} because {words.replace('w', 'v')}.")
    draft = t.draft()
    assert (len(set(draft.done)), len(set(draft.decisions)), len(draft.commits)) == (8, 2, 30)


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
    assert len(str(asdict(t.draft()))) < 3000
