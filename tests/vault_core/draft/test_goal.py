import pytest


def built(t, prompt, *files):
    t.prompt(prompt)
    for path in files or ["app.py"]:
        t.edit(path)
    return t.reply("Changed the code.")


@pytest.mark.parametrize(
    ("prompt", "goal"),
    [
        ("ok, can you add a retry to the uploader?", "Add a retry to the uploader."),
        ("Tidy @src/io.py", "Tidy src/io.py."),
        ("Review https://example.com/acme/shop/pull/12#note_5 today", "Review PR #12 today."),
        ('Fix this crash\n<pasted_content id="1">\nlots of noise\n</pasted_content>', "Fix this crash."),
        ("Fix the export\n12:00:01 start\nloading rows\n12:00:02 boom", "Fix the export."),
        ('Traceback (most recent call last):\n  File "a.py"\nKeyError: owner', "Look into: KeyError: owner."),
        ("Implement this plan:\n\n# Plan: Offline mode\n\n" + "Some detail here. " * 40, "Offline mode."),
        ("請求書のPDF出力を追加して", "請求書のPDF出力を追加して。"),
    ],
)
def test_the_goal_is_the_request_without_its_wrapping(t, prompt, goal):
    assert built(t, prompt).draft().goal == goal


def test_the_request_is_found_at_the_end_of_a_long_prompt(t):
    story = "The shop is old. " + "It was written long ago by people who have since left. " * 6
    assert (
        built(t, story + "Please port it to Postgres.").draft().goal
        == "The shop is old. Port it to Postgres."
    )


def test_a_greeting_or_a_warm_up_question_is_not_the_goal(t):
    t.prompt("hi").reply("Hello.").prompt("What does this repo do?").reply("It sells hats.")
    assert (
        built(t, "Add a size chart to every product page").draft().goal
        == "Add a size chart to every product page."
    )


def test_a_bare_command_gives_way_to_a_request(t):
    t.slash("init").edit("CLAUDE.md").reply("Created CLAUDE.md.")
    assert t.draft().goal == "Run `/init`."
    assert built(t, "Add a size chart").draft().goal == "Add a size chart."


def test_a_session_that_drifts_names_its_later_work(t):
    built(t, "Fix the login redirect").prompt("yes").reply("Fine.")
    built(t, "Migrate the mailer to SES", "a.py", "b.py")
    built(t, "That still doesn't work", "c.py", "d.py")
    assert t.draft().goal == "Fix the login redirect. Then: Migrate the mailer to SES."


def test_a_commit_names_work_whose_prompt_does_not(t):
    built(t, "Fix the login redirect")
    t.prompt("the second option maybe").edit("a.py").commit(
        "abc1234", "feat(mail): queue outgoing mail"
    ).reply("Done.")
    assert t.draft().goal.endswith("Then: Queue outgoing mail.")


def test_a_stale_recap_still_says_what_the_work_is_for(t):
    built(t, "Fix the login redirect").recap(
        "Preparing the spring release: two bugs are open. Next: fix them."
    )
    assert built(t, "go on").draft().goal.endswith("Then: Preparing the spring release.")


def test_the_clients_title_leads_a_goal_that_is_unclear_alone(t):
    draft = built(t.title("Speed up invoice export"), "this is awful").draft()
    assert (draft.title, draft.goal) == ("Speed up invoice export", "Speed up invoice export.")


def test_the_users_name_for_the_session_wins_unless_it_was_carried_over(t):
    built(t.raw({"type": "custom-title", "customTitle": "old work"}), "Add a size chart")
    assert t.draft().title == "Add a size chart"
    assert t.raw({"type": "custom-title", "customTitle": "sizes"}).draft().title == "sizes"


def test_a_transcript_that_starts_at_a_compaction_takes_its_goal_from_it(t):
    t.compact("1. Primary Request and Intent:\n   Move billing to cents.\n\n2. Files: many").edit("a.py")
    assert t.reply("Converted the totals.").draft().goal == "Move billing to cents."


@pytest.mark.parametrize(
    ("prompt", "goal"),
    [
        ("It has been years, but I want to revive the blog", "Revive the blog."),
        ("Maybe we should cache the tax table? What do you think?", "Cache the tax table."),
        ("Been a while - rebuild the search index nightly", "Rebuild the search index nightly."),
        ("Add a size chart. Or is there one already?", "Add a size chart."),
        ("Moikka! Lisää kokotaulukko tuotesivulle", "Lisää kokotaulukko tuotesivulle."),
        ("Hola, ¿puedes añadir una tabla de tallas?", "¿Puedes añadir una tabla de tallas?"),
    ],
)
def test_the_goal_has_no_small_talk(t, prompt, goal):
    assert built(t, prompt).draft().goal == goal


def test_a_question_that_the_work_answers_stays_the_goal(t):
    t.prompt("Why is checkout slow?").bash("ls").reply("Each row queries the tax table.")
    assert built(t, "Load the tax table once, please").draft().goal.startswith("Why is checkout slow?")


def test_a_trifle_gives_way_to_the_real_work(t):
    built(t, "Fix the typo in the footer")
    assert built(t, "Add gift cards to checkout", *"abcdefg").draft().goal == "Add gift cards to checkout."


def test_a_command_is_led_by_the_name_of_its_work(t):
    t.slash("fix-issue", "7").edit("a.py").commit("abc1234", "Escape the coupon code").reply("Done.")
    assert t.draft().goal == "Escape the coupon code. Run `/fix-issue`: 7."


def test_later_work_that_was_undone_is_no_goal(t):
    built(t, "Fix the login redirect")
    t.prompt("hm, mail too").edit("a.py").commit("abc1234", "Add a polling loop").reply("Done.")
    t.prompt("no good").edit("a.py").reply("Removed the polling loop.")
    assert t.draft().goal == "Fix the login redirect."
