import json
import os

import pytest

from support.transcripts import SAMPLES, Transcript
from vault_core.transcript import lines
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.events import Edited, Interrupted, Prompt, Ran, Said
from vault_core.transcript.stream import advance, events


def sample(name):
    return SAMPLES / "transcripts" / f"{name}.jsonl"


def prompts(path, **options):
    return [event.text for event in events(path, **options) if isinstance(event, Prompt) and event.text]


def said(path, kind, **options):
    return [event.text for event in events(path, **options) if isinstance(event, Said) and event.kind == kind]


def edits(path, **options):
    return [os.path.basename(event.path) for event in events(path, **options) if isinstance(event, Edited)]


def test_only_what_a_human_typed_is_a_prompt():
    assert prompts(sample("coding")) == [
        "The cart total drops the cents. Fix it and add a test.",
        "commit it",
    ]
    assert prompts(sample("compaction")) == ["Fix the rounding in cart.py", "Check the diff and the log"]
    assert not any("task-notification" in text for text in prompts(sample("subagent")))
    assert not any("from-shell" in text for text in prompts(sample("interrupted")))


def test_words_typed_in_mid_turn_or_against_a_tool_are_the_users():
    path = sample("interrupted")
    assert said(path, "aside") == ["also, always use Decimal for money"]
    assert said(path, "objection") == ["put it under docs/ instead"]
    assert said(path, "error") == ["API Error: 400 mock request rejected"]
    assert any(isinstance(event, Interrupted) for event in events(path))


def test_loose_records_give_answers_plans_and_recaps():
    path = SAMPLES / "extra-records.jsonl"
    assert said(path, "answer") == ["Where should codes be stored?\nSQLite: One file"]
    assert said(path, "plan")[0].startswith("# Discount codes")
    assert said(path, "recap") == ["You were fixing the cart total. Next: add a test for discounts."]
    assert not any("Stop hook" in text or "Base directory" in text for text in prompts(path))


@pytest.mark.parametrize("tag", ["system-reminder", "ide_selection", "system_instruction"])
def test_a_wrapper_is_taken_off_the_users_words(t, tag):
    t.prompt(f"<{tag}>Added by the client</{tag}>\nRename the module")
    assert prompts(t.path) == ["Rename the module"]


def test_a_prompt_may_mention_a_wrapper(t):
    t.prompt("Why is <system-reminder> escaped?")
    assert prompts(t.path) == ["Why is <system-reminder> escaped?"]


def test_a_failed_or_refused_edit_changed_nothing():
    assert edits(sample("coding")) == ["test_cart.py", "cart.py"]
    assert edits(sample("interrupted")) == []


def test_a_rewound_turn_is_left_out():
    assert prompts(sample("resumed")) == [
        "What does total() return for an empty cart?",
        "Keep returning 0 and document it",
    ]


def test_a_rewind_may_go_back_to_the_first_prompt(t):
    t.prompt("one").edit("a.py").reply("1").prompt("two").reply("2").rewind(2).prompt("three").edit("b.py")
    assert (prompts(t.path), edits(t.path)) == (["three"], ["b.py"])


def test_history_written_out_twice_counts_once(t):
    t.prompt("one").bash("ls").reply("1")
    t.path.write_text(t.path.read_text() * 2)
    t.prompt("two")
    assert prompts(t.path) == ["one", "two"]
    assert sum(isinstance(event, Ran) for event in events(t.path)) == 1


def test_a_subagents_edits_are_the_sessions():
    assert edits(sample("subagent")) == ["NOTES.md"]


def test_subagents_of_subagents_are_followed(t):
    outer = t.prompt("Tidy up").subagent("outer")
    outer.tool("Agent", {}, result={"agentId": "inner"})
    Transcript(outer.path.with_name("agent-inner.jsonl")).edit("deep.py")
    assert edits(t.path) == ["deep.py"]


def test_an_interrupted_subagent_is_found_by_its_call(t):
    t.prompt("Tidy up").tool("Agent", {}, "[Request interrupted by user for tool use]", failed=True)
    agent = Transcript(t.path.with_suffix("") / "subagents/agent-a1.jsonl").edit("half.py")
    agent.path.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": t.call_id}))
    assert edits(t.path) == ["half.py"]


def test_a_subagents_name_cannot_lead_out_of_the_folder(t):
    Transcript(t.path.parent / "outside.jsonl").edit("other.py")
    (t.path.with_suffix("") / "subagents/agent-x").mkdir(parents=True)
    t.prompt("Tidy up").tool("Agent", {}, result={"agentId": "x/../../../outside"})
    assert edits(t.path) == []


def test_events_honour_off_spans(t):
    start = t.prompt("before").reply("1").size
    end = t.prompt("hidden").edit("hidden.py").size
    t.reply("rest of the hidden turn").prompt("after").reply("2")
    assert prompts(t.path, off=[(start, end)]) == ["before", "after"]
    assert said(t.path, "text", off=[(start, end)]) == ["1", "2"]
    assert edits(t.path, off=[(start, None)]) == []


def test_a_scheduled_turn_after_a_command_of_ours_is_work(t):
    t.prompt("Watch the deploy").tool("CronCreate", {}).reply("Watching.").slash("vault:status").reply(
        "Ours."
    )
    t.scheduled("Check the deploy").reply("It is green.")
    assert (prompts(t.path), said(t.path, "text")) == (["Watch the deploy"], ["Watching.", "It is green."])


@pytest.mark.parametrize(("set_while_off", "heard"), [(False, ["On."]), (True, [])])
def test_a_scheduled_turn_is_heard_once_off_ends_unless_it_was_set_while_off(t, set_while_off, heard):
    start = t.prompt("Watch the deploy").tool("CronCreate", {}).size
    t.prompt("Study zebra").tool("CronCreate" if set_while_off else "Read", {})
    end = t.scheduled("Check").reply("Off.").slash("vault:on").size
    t.reply("Ours.").scheduled("Check").reply("On.")
    assert said(t.path, "text", off=[(start, end)]) == heard


def test_a_scheduled_turn_that_was_off_stays_off_when_history_is_written_again(t):
    start = t.prompt("Watch the deploy").size
    end = t.scheduled("Check").reply("Off.").size
    t.path.write_text(t.path.read_text() * 2)
    assert said(t.path, "text", off=[(start, end)]) == []


def test_the_cursor_knows_the_branch_as_soon_as_the_first_prompt_is_read(t):
    cursor = Cursor()
    next(advance(t.prompt("one").reply("1").path, cursor))
    assert cursor.branch == "main"


@pytest.mark.parametrize(
    "line",
    [
        b"not json",
        b"[1, 2]",
        b"\xff\xfe\x00",
        b'{"type": 7}',
        b'{"type": "user", "message": "text"}',
        b'{"type": "user", "message": {"content": [null, 3]}}',
        b'{"type": "assistant", "cwd": {}, "message": {"content": [{"type": "tool_use", "input": 3}]}}',
        b'{"type": "something-new", "content": {}}',
        b'{"type": "user", "x": ' + b"[" * 200_000 + b"]" * 200_000 + b"}",
        b'{"type": "user", "message": {"content": "' + b"x" * lines.LONGEST_LINE,
        b"[" * (lines.LONGEST_LINE + 1),
    ],
    ids=lambda line: repr(line[:30]),
)
def test_a_bad_line_costs_only_itself(t, line):
    t.prompt("before")
    with t.path.open("ab") as file:
        file.write(line + b"\n")
    assert prompts(t.prompt("after").path) == ["before", "after"]


def test_bad_characters_are_replaced(t):
    t.prompt("half \ud83d pair, whole \U0001f600, BYTE, \\ud83d")
    t.path.write_bytes(t.path.read_bytes().replace(b"BYTE", b"\xff"))
    assert prompts(t.path) == ["half \ufffd pair, whole \U0001f600, \ufffd, \\ud83d"]


def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.jsonl")
    assert list(events(tmp_path / "pipe.jsonl")) == []
