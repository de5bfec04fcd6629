from support.sessions import note_text, write_note


def changed(machine, day, file, body="", **properties):
    text = note_text("Fine.", day=day, body=f"{body}\n## Files\n- `{file}`", **properties)
    write_note(machine.vault, f"{day}.md", text)


def days(machine, folder, file):
    return [note["title"] for note in machine.json("why", file, cwd=folder)]


def test_sessions_come_newest_first_with_their_reasons(machine, shop):
    changed(
        machine, 1, "app.py", "## Decisions\n- Cents\n## Dead ends\n- Floats\n## Commits\n- `abc1234` Fix"
    )
    changed(machine, 2, "app.py", author="Bo")
    changed(machine, 3, "src/app.py")
    text = machine.cli("why", "app.py", cwd=shop).stdout
    assert text.index("2026-03-02 | Bo | Day 2") < text.index("2026-03-01 | Day 1")
    assert "  Decision: Cents\n  Dead end: Floats\n  Commit: abc1234 Fix\n" in text
    assert "Day 3" not in text


def test_a_path_may_be_relative_absolute_or_gone(machine, shop):
    (shop / "src").mkdir()
    changed(machine, 1, "old/gone.py")
    assert days(machine, shop / "src", "../old/gone.py") == ["Day 1"]
    assert days(machine, shop, shop / "old/gone.py") == ["Day 1"]
    assert "outside this project" in machine.cli("why", "../x.py", cwd=shop, check=False).stderr


def test_renames_are_followed_both_ways_even_before_a_commit(machine, shop):
    names = ("app.py", "my café.py", "cart.py", "basket.py")
    for day, name in enumerate(names, 1):
        changed(machine, day, name)
        if day > 1:
            machine.git(shop, "commit", "-qam", "Rename", "--allow-empty")
            machine.git(shop, "mv", names[day - 2], name)
    for name in names:
        assert days(machine, shop, name) == ["Day 4", "Day 3", "Day 2", "Day 1"], name


def test_a_file_changed_through_the_shell_is_found_by_its_commit(machine, shop):
    commit = machine.commit(shop, "ship.py", "Add shipping")
    write_note(machine.vault, "1.md", note_text("Fine.", body=f"## Commits\n- `{commit[:8]}` Add shipping"))
    assert [hit["title"] for hit in machine.json("why", "ship.py", cwd=shop)] == ["Day 1"]
    assert machine.json("why", "app.py", cwd=shop) == []


def test_what_was_decided_about_the_file_comes_first(here, machine, shop):
    changed(machine, 1, "rate_limit.py", "## Decisions\n- Use tabs\n- The rate limit is kept in Redis")
    changed(machine, 2, "rate_limit.py", "## Dead ends\n- Locks in `rate_limit.py`\n- See rate_limit.js")
    for day in range(3, 9):
        changed(machine, day, "rate_limit.py", "## Decisions\n- Deploy on Fridays")
    assert here.cli("why", "rate_limit.py", cwd=shop).split("\n\n")[1].split("\n") == [
        "About this file:",
        "  2026-03-02, Dead end: Locks in `rate_limit.py`",
        "  2026-03-01, Decision: The rate limit is kept in Redis",
    ]


def test_a_line_leads_to_its_session_also_after_a_squash(here, machine, shop):
    def commit(text, message):
        (shop / "app.py").write_text(text)
        machine.git(shop, "commit", "-qam", message)
        return machine.git(shop, "rev-parse", "--short=7", "HEAD")

    changed(machine, 1, "app.py", f"## Commits\n- `{commit('one', 'First')}` First")
    changed(machine, 2, "app.py", "## Commits\n- `abc1234` Round to cents")
    changed(machine, 3, "app.py")
    commit("one\ntwo\n", "Rounding (#7)\n\n* Round to cents")
    commit("one\ntwo\nthree\n", "By hand")
    (shop / "app.py").write_text("one\ntwo\nthree\nfour\n")
    texts = [here.cli("why", f"app.py:{line}", cwd=shop) for line in range(1, 6)]
    assert [[day for day in (1, 2, 3) if f"Day {day}" in text] for text in texts[:3]] == [[1], [2], []]
    assert "“By hand”, which no note lists" in texts[2]
    assert "not committed yet" in texts[3] and "no line 5" in texts[4]


def test_a_line_may_be_in_a_new_file_or_be_written_as_compilers_do(here, machine, shop):
    changed(machine, 1, "new.py")
    (shop / "new.py").write_text("one\ntwo")
    for wanted in ("new.py:2", "new.py:2:7", "new.py:2-9", "new.py:2:7:"):
        text = here.cli("why", wanted, cwd=shop)
        assert "not committed yet" in text and "Day 1" in text, wanted
    assert "no line 3" in here.cli("why", "new.py:3", cwd=shop)
