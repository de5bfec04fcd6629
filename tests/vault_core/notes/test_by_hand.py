import os
import random

import pytest

from vault_core.notes import catalog, dates, document
from vault_core.notes.layout import Project
from vault_core.notes.summarise import summarise

GOAL, STATE, STEP = "Quokka exporter", "It writes CSV.", "Ask Bo"


def read(name, text):
    return summarise(document.parse(text), f"chats/shop/{name}.md", "shop")


def write(machine, name, data):
    path = machine.vault / f"chats/shop/{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("2026-03-05", f"# {GOAL}\n\n## {heading}\n\n{STATE}\n\n## TODO\n\n- {STEP}")
            for heading in ("Context", "Summary", "Status", "Progress so far", "What was done", "Notizen")
        ),
        ("a", f"# 2026-03-05 — {GOAL}\n{STATE}\n### Tomorrow\n1. {STEP}"),
        ("a", f"# Session 4: {GOAL}\n**Date:** 5 March 2026\n**Status:** {STATE}\n**Next:** {STEP}"),
        ("a", f"- **Goal**: {GOAL}\n- **Done**: {STATE}\n- **Next steps**:\n  - {STEP}"),
        ("a", f"Topic: {GOAL}\n\n{STATE}\n\nTODO:\n- {STEP}"),
        ("a", f"---\ntitle: {GOAL}\n---\n#work #csv\n\n{STATE}\n\n- [ ] {STEP}"),
        ("2026-03-05-Quokka-exporter", f"# Session notes\n\n{STATE}\n\n**Next steps**\n- {STEP}"),
        ("007_Quokka_exporter", f"{STATE}\nNext: {STEP}"),
        ("a", f"# Thursday, March 5, 2026\n## Context\n{GOAL}\n## Done\n- {STATE}\n## Next\n- {STEP}"),
    ],
)
def test_a_note_says_what_the_work_was_however_it_is_laid_out(name, text):
    note = read(name, text)
    assert (note.goal, note.state(), note.next_steps, note.is_addition) == (GOAL, STATE, [STEP], False)


@pytest.mark.parametrize(
    "title", ["Session 2026-03-05", "Session 12", "Daily notes", "5 March 2026", "Handoff"]
)
def test_a_title_that_names_no_work_is_no_goal(title):
    assert read("2026-03-05-14-30-ab12cdef", f"# {title}\n\n{STATE}").goal == ""


@pytest.mark.parametrize("order", [list, reversed])
def test_a_diary_in_one_file_gives_its_latest_day(order):
    days = [
        "## 2026-03-01\nIt writes XML.\n### Next\n- Add CSV",
        f"## 2026-03-05\n{STATE}\n### Next\n- {STEP}",
    ]
    note = read("log", "\n".join([f"#\xa0{GOAL}", *order(days)]))
    assert (note.date, note.goal, note.state(), note.next_steps) == ("2026-03-05", GOAL, STATE, [STEP])


def test_a_title_with_steps_is_work_and_a_bare_list_adds_to_the_last_work():
    assert not read("a", f"# {GOAL}\n## Next\n- {STEP}").is_addition
    assert read("todo", f"# TODO\n- {STEP}").is_addition


@pytest.mark.parametrize(
    "text",
    [
        "20260305-1430", "202603051430", "2026-03-05_1430-cart", "2026-03-05 2:30 PM", "march-5-2026 14.30",
        "5_Mar_2026_14h30", "2026-Mar-05 14:30", "Session 2 on 5th of March, 2026 at 14:30",
    ],
)  # fmt: skip
def test_spellings_of_a_date_and_time(text):
    assert f"{dates.parse(text):%F %R}" == "2026-03-05 14:30"


@pytest.mark.parametrize(
    "names",
    [
        ["session-1", "session-2", "session-10"],
        ["9-zebra", "010-cart", "11-api"],
        ["2026-03-05", "2026-03-05-2", "2026-03-05-10", "2026-03-06"],
        ["2026-03-05", "2026-03-05b", "2026-03-05c"],
        ["2026-03-05-morning", "2026-03-05-afternoon", "2026-03-05-evening"],
        ["2026-03-05 9am", "2026-03-05 2pm"],
        ["Notes 1", "Notes 2", "Notes 10"],
        ["2025/12/31", "2026/3/5", "2026-03-06"],
        ["Jan28_1", "Feb16_2", "Mar3_1"],
        ["02-09-2026", "02-17-2026", "03-02-2026", "03-15-2026"],
        ["09-02-2026", "17-02-2026", "02-03-2026", "15-03-2026"],
    ],
)
def test_order_comes_from_dates_and_then_from_numbers(machine, names):
    for number, name in enumerate(names):
        path = write(machine, name, f"# Session\n\nStep {number} works.".encode())
        os.utime(path, (0, 1000 - number))
    notes = catalog.query(Project(machine.vault, "shop"), lambda found: found.newest())
    assert [note.path for note in reversed(notes)] == [f"chats/shop/{name}.md" for name in names]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_note_that_is_not_utf8_is_named_and_never_shown_or_changed(machine, here, encoding):
    shop = machine.repository("shop")
    here.work(shop)
    path = write(machine, "2099-01-02-tax", data := "# Tax\n\nWaiting for José".encode(encoding))
    here.begin(shop)
    for command in (["status"], ["info"], ["resume"], ["search", "waiting"], ["show", "2099-01-02-tax"]):
        said = here.cli(*command, cwd=shop)
        assert "2099-01-02-tax.md is not UTF-8" in said, command
        assert "Jos" not in said
    assert path.read_bytes() == data


def test_any_text_can_be_summarised():
    pieces = [
        "# ",
        "## ",
        "**",
        "Next",
        "Date",
        ":",
        "\n",
        "- ",
        "[ ] ",
        "```",
        "2026-13-45",
        " ",
        "é",
        "31 Feb 2026",
    ]
    for seed in range(500):
        text = "".join(random.Random(seed).choices(pieces, k=25))
        assert read(text[:12].replace("\n", ""), text).project == "shop"


@pytest.mark.parametrize(
    "text",
    [
        f"title:: {GOAL}\n\n- Summary\n  collapsed:: true\n\t- {STATE}\n- Next steps\n\t- {STEP}",
        f"# {GOAL}\n- ## Work\n\t- DONE {STATE}\n\t  :LOGBOOK:\n\t  CLOCK: [x]\n\t  :END:\n\t- TODO {STEP}",
        f"<< [[a|A]] | [[b]] >>\n# {GOAL}\n- [x] {STATE} ✅ 2026-03-05\n- [ ] Ask [[b|Bo]]\n- [-] No",
        f"# {GOAL}\n> [!summary] TL;DR\n> {STATE} %%no%%\n\n> [!todo]\n> - {STEP}\n<!-- Fill\nthis in -->",
        f"# {GOAL}\n| # | Task | Status |\n|--|--|--|\n| 1 | {STATE} | ✅ |\n| 2 | {STEP} | In progress |",
        f"| A | B |\n|--|--|\n| Goal | {GOAL} |\n| Status | {STATE} |\n## Next\n| What |\n|--|\n| {STEP} |",
        f"# {GOAL}\n<details>\n<summary>Done</summary>\n\n- {STATE}\n</details>\n\n__Next__\n[[{STEP}]]",
        f"## Task\n{GOAL}\n## Progress\n- [x] {STATE}\n- [ ] {STEP}",
        f"# {GOAL}\n{STATE}\n## How to resume\n1. {STEP}",
        f"GOAL\n{GOAL}\n\nDONE\n- {STATE}\n\nNEXT\n- {STEP}",
        f'+++\ntitle = "{GOAL}"\ndate = 2026-03-05\n+++\n{STATE}\n\n- [ ] {STEP}',
        f"---\nformat: html\n---\n---\n# {GOAL}\n{STATE}\n\n---\nNext: {STEP}",
        f"## Ziel\n{GOAL}\n## Erledigt\n- {STATE}\n### Nächste Schritte\n- {STEP}",
        f"# {GOAL}\n**Ce qui a été fait :**\n- {STATE}\n\n**À faire :**\n- {STEP}",
        f"目标：{GOAL}\n## やったこと\n- {STATE}\n## Что дальше\n- {STEP}",
    ],
)
def test_outlines_callouts_tables_and_other_languages_are_understood(text):
    note = read("a", text)
    assert (note.goal, note.state(), note.next_steps) == (GOAL, STATE, [STEP])


def test_a_line_that_only_ends_like_a_heading_is_text():
    assert read("a", "Login is done\n\nIt needs a review.").left_off == "Login is done; It needs a review."


@pytest.mark.parametrize("text", ["Data: three files are in", "When: it is empty", "100%% pass, 50%% faster"])
def test_text_that_only_looks_like_a_date_or_a_comment_stays(text):
    assert read("a", text).left_off == text


def test_steps_for_later_come_after_the_others():
    assert read("a", "## Next\n- Ask Bo\n### Later\n- Compress").next_steps == ["Ask Bo", "Compress"]


@pytest.mark.parametrize(
    "line",
    [
        "date:: [[Mar 5th, 2026]]",
        "Fecha: 5 de marzo de 2026",
        "Datum: 5. März 2026",
        "**日期**：2026年3月5日",
    ],
)
def test_a_date_is_found_under_its_label(line):
    assert read("a", f"{line}\n\n{STATE}").date == "2026-03-05"


def test_an_undated_note_keeps_its_place_in_a_numbered_series(machine):
    def newest_first():
        notes = catalog.query(Project(machine.vault, "shop"), lambda found: found.newest())
        assert notes == sorted(notes, key=lambda note: note.place(), reverse=True)
        return [note.title for note in notes]

    for name in ("ideas", "session-1", "session-10", "2026-03-04"):
        write(machine, name, b"It works.")
    dated = write(machine, "session-9", b"Date: 2026-03-05\n\nIt works.")
    assert newest_first() == ["session-10", "session-9", "2026-03-04", "session-1", "ideas"]
    dated.unlink()
    assert newest_first()[0] == "2026-03-04"


WORK = f"# {GOAL}\n## Done\n- {STATE}\n"


@pytest.mark.parametrize(
    "text",
    [
        f"# {GOAL}\n> Read me.\n## Done\n> What did you do?\n\n{STATE}\n## Next\n_In order_\n- {STEP}",
        f"# {GOAL}\n**Status:** {{Open | Done}}\n## Done\n- {STATE}\n## Next\n- {STEP}\n- [ ] [Task 2]",
        f"# {GOAL}\n**Length**: 2h\n😊 **Mood**: good\n\n{STATE}\n\nNext: {STEP}",
        f"# {GOAL}\n- Branch: csv\n- Editor: vim\n- Done: {STATE}\n- Next: {STEP}",
        f"# Handoff - 2026-03-05 - {GOAL}\n## Contents\n- [Done](#done)\n## Done\n{STATE}\n## Next\n{STEP}",
        f"{WORK}## Next\nIn order of priority:\n\n1. {STEP}\n\n---\n*Written by Kim*",
        f"{WORK}## Next\n- {STEP}\n## How to run\n- [ ] make install",
        f"{WORK}## Next\n- ~~Add XML~~\n- ✅ Add JSON\n- Add TSV (done)\n- {STEP}",
        f"{WORK}## Next\n### 1. {STEP}\n```\nmail bo\n```",
        f"{WORK}## Pendientes para mañana\n- {STEP}",
        f"{GOAL}\n=====\n\nLog\n---\n{STATE}\n\nFor tomorrow\n---\n- {STEP}",
    ],
)
def test_templates_fields_and_finished_steps_are_not_shown(text):
    note = read("a", text)
    assert (note.goal, note.state(), note.next_steps) == (GOAL, STATE, [STEP])


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("## Session 9", "## Session 10"),
        ("### 9:15 AM", "### 2:45 PM"),
        ("# 2026-03-01", "# 2026-03-05"),
        ("## Session\nDate: 2026-03-01", "## Session\nDate: 2026-03-05"),
        ("### 2026-03-01 XML done", "### 2026-03-05 CSV done"),
    ],
)
def test_entries_in_one_file_may_be_dated_numbered_or_timed(order, older, newer):
    entries = [f"{older}\n**Done**\n- XML\n\n**Next**\n- Add CSV", f"{newer}\nDone: {STATE}\nNext: {STEP}"]
    note = read("log", "\n\n".join(order(entries)))
    assert (note.state(), note.next_steps) == (STATE, [STEP])


def test_a_diary_with_no_headings_is_split_at_its_dates():
    note = read("log", f"- Date: 2026-03-01\n- Done: XML\n\n- Date: 2026-03-05\n- Done: {STATE}")
    assert (note.date, note.state()) == ("2026-03-05", STATE)


def test_sections_outside_a_diary_and_the_days_of_a_plan_stay():
    diary = f"## Log\n### Session 2\n{STATE}\n### Session 1\nXML"
    note = read("a", f"## Goal\n{GOAL}\n{diary}\n## Next\n### Day 1\n- {STEP}\n### Day 2\n- Ship")
    assert (note.goal, note.state(), note.next_steps) == (GOAL, STATE, [STEP, "Ship"])


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("## Next\n1. Compare:\n   - a.csv\n   - b.csv\n2. Ship", ["Compare: a.csv; b.csv", "Ship"]),
        ("## Next\nNothing left — it is live.", []),
        ("## Next\n- Nothing renders in Safari, find out why", ["Nothing renders in Safari, find out why"]),
        ("## Goals\n- [x] Write CSV\n- [ ] Ship", ["Ship"]),
    ],
)
def test_what_counts_as_an_open_step(text, steps):
    assert read("a", text).next_steps == steps


def test_a_quotation_is_shown_when_it_is_all_that_a_note_says():
    assert read("a", f"# {GOAL}\n> {STATE}\n## Next\n> {STEP}").state() == STATE
