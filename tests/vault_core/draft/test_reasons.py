import pytest


@pytest.fixture
def work(t):
    return t.prompt("Add coupons").edit("coupon.py")


@pytest.mark.parametrize(
    "sentence",
    [
        "I chose SQLite because the shop has one server.",
        "Amounts are stored in cents rather than as floats.",
        "The coupon table lives in `shop.db`, not Redis.",
        "Elegí SQLite porque la tienda tiene un solo servidor.",
        "依存を増やさないため標準ライブラリを採用しました。",
    ],
)
def test_a_stated_choice_is_a_decision(work, sentence):
    [decision] = work.reply(f"Added the form.\n\n{sentence}").draft().decisions
    assert decision.lower() in sentence.lower()


def test_a_supposition_is_no_decision(work):
    assert work.reply("Added it. If you chose Redis instead, it would need a server.").draft().decisions == []


def test_items_under_a_decisions_heading_bring_their_explanation(work):
    draft = work.reply(
        "Added it.\n\n## Decisions\n- **Codes are upper case.** Support reads them aloud."
    ).draft()
    assert draft.decisions == ["Codes are upper case. Support reads them aloud."]


def test_a_commits_body_is_its_reason_in_any_language(work):
    message = (
        "Käytä senttejä\n\nLiukuluvut pyöristyvät\nväärin laskuissa.\n\nSigned-off-by: Ada <a@example.com>"
    )
    draft = work.commit("abc1234", message).reply("Valmis.").draft()
    assert draft.decisions == ["Käytä senttejä. Liukuluvut pyöristyvät väärin laskuissa."]


def test_an_answered_question_is_a_decision(work):
    work.tool("AskUserQuestion", {}, result={"answers": {"Where do codes live?": "SQLite (Recommended)"}})
    assert work.reply("Added it.").draft().decisions == ["Where do codes live? → SQLite."]


def test_the_users_rules_and_objections_are_decisions(t):
    t.prompt("Add coupons. Never log the customer's address.").refuse(
        "Write", {}, "put it under docs/ instead"
    )
    assert sorted(t.reply("Understood.").draft().decisions) == [
        "User: Never log the customer's address.",
        "User: Put it under docs/ instead.",
    ]


def test_a_pick_among_alternatives_is_a_decision(t):
    t.prompt("Add a queue").reply("Should it run on Redis or Postgres?").prompt("postgres").edit("q.py")
    assert t.reply("Added it.").draft().decisions == ["Should it run on Redis or Postgres? → Postgres."]


def test_a_table_row_that_gives_a_reason_is_read(work):
    table = "| Finding | Action |\n|---|---|\n| Slow sum | Left as is, because carts hold ten items at most |"
    draft = work.reply(f"Handled the review.\n\n{table}").draft()
    assert draft.decisions == ["Slow sum: Left as is, because carts hold ten items at most."]
    assert draft.left_off == "Handled the review."


def test_an_abandoned_approach_is_a_dead_end(work):
    work.remark("I tried a trigger, but it didn't work on the replica.").edit("coupon.py")
    assert work.reply("Added it.").draft().dead_ends == [
        "Tried a trigger, but it didn't work on the replica."
    ]


def test_a_setback_is_a_dead_end_only_with_a_change_of_course(work):
    work.remark("The linter can't find its config. Let me look.").bash("ls")
    work.remark("The driver doesn't support savepoints. Let me use two transactions instead.").edit("db.py")
    assert work.reply("Added it.").draft().dead_ends == [
        "The driver doesn't support savepoints. Went on to use two transactions instead."
    ]


def test_a_complaint_makes_the_last_change_a_dead_end(work):
    work.reply("Added a cache header to the coupon page.").prompt("That didn't work")
    work.remark("The problem is that the proxy strips the header.").edit("proxy.conf")
    assert work.reply("Changed the proxy.").draft().dead_ends == [
        "Did not fix it: Added a cache header to the coupon page."
        " The problem is that the proxy strips the header."
    ]


def test_what_was_added_and_removed_again_is_a_dead_end_and_not_done(work):
    work.reply("Added a polling loop to `coupon.py`.").prompt("Make it lighter").edit("coupon.py")
    draft = work.reply("Removed the polling loop and subscribed to events.").draft()
    assert (draft.dead_ends, draft.done) == (["Tried, then dropped: the polling loop."], [])


def test_a_reversed_decision_is_dropped(work):
    work.reply("I chose Redis streams because they are fast.").prompt("Too many servers").edit("coupon.py")
    draft = work.reply("Jobs now use a table instead of Redis streams.").draft()
    assert draft.decisions == ["Jobs now use a table instead of Redis streams."]


def test_items_under_a_dead_ends_heading_are_filed_there_alone(work):
    draft = work.reply("Split the parser.\n\n### What didn't work\n- A scanner loses positions").draft()
    assert (draft.left_off, draft.dead_ends) == ("Split the parser.", ["A scanner loses positions."])


def test_what_was_removed_and_put_back_is_a_dead_end(work):
    work.commit("abc1234", "Remove the login check").reply("Done.").prompt("Guests can pay now").edit(
        "pay.py"
    )
    assert (
        "Removed, then put back: the login check."
        in work.reply("Restored the login check.").draft().dead_ends
    )


@pytest.mark.parametrize(
    "text",
    [
        "**Benefits:**\n- Pages load at once instead of flickering",
        "Added `--dry`, so you can preview a batch.",
        "Checks the `expiry` column instead of the clock.",
    ],
)
def test_a_selling_point_or_a_fragment_is_no_decision(work, text):
    assert work.reply(f"Added the form.\n\n{text}").draft().decisions == []


def test_an_answer_about_how_to_go_on_is_no_decision(work):
    work.tool("AskUserQuestion", {}, result={"answers": {"How do you want to proceed?": "Start now"}})
    assert work.reply("Added it.").draft().decisions == []


def test_an_order_for_the_moment_is_no_rule(t):
    t.prompt("Add coupons. Don't deploy the worker yet.").edit("coupon.py")
    assert t.reply("Added it.").draft().decisions == []


def test_a_choice_told_in_the_reply_and_the_commit_is_listed_once(work):
    work.commit("abc1234", "Add coupons\n\nKeep discounts as integer cents instead of floats in the ledger.")
    draft = work.reply("Added it.\n\nI chose integer cents for discounts because floats drift.").draft()
    assert draft.decisions == ["I chose integer cents for discounts because floats drift."]


def test_a_commit_of_tests_holds_no_decision(work):
    work.commit("abc1234", "test: cover coupons\n\nLoops twice because the first call warms the cache.")
    assert work.reply("Added it.").draft().decisions == []


def test_a_pasted_plans_decisions_are_kept(t):
    plan = (
        "Implement this:\n\n# Coupons\n\n"
        + "Some context. " * 30
        + "\n\n## Decisions\n- Codes are single use"
    )
    assert t.prompt(plan).edit("coupon.py").reply("Added it.").draft().decisions == ["Codes are single use."]


def test_what_the_user_says_on_stopping_an_edit_is_a_decision(work):
    work.interrupt().prompt("not in the view, validate codes in the model layer").edit("model.py")
    assert work.reply("Moved it.").draft().decisions == [
        "User: Not in the view, validate codes in the model layer."
    ]


@pytest.mark.parametrize(
    ("remark", "dead_end"),
    [
        ("The replica drops triggers. Let me try a different approach.", "The replica drops triggers."),
        ("The driver can't nest savepoints, let me use two transactions instead.", None),
        ("The replica can't run triggers. I dropped the trigger approach.", None),
    ],
)
def test_a_dead_end_says_what_stood_in_the_way(work, remark, dead_end):
    [found] = work.remark(remark).edit("db.py").reply("Added it.").draft().dead_ends
    assert found == (dead_end or remark.replace("I dropped", "Dropped"))


def test_a_fix_that_failed_is_not_done(work):
    work.reply("Added a cache header.\n\nRaised the proxy timeout to a minute.").prompt("same error").edit(
        "b.py"
    )
    assert work.reply("Escaped the coupon code.").draft().done == []


def test_a_complaint_is_not_about_tests_that_were_added(t):
    t.prompt("Test coupons").edit("tests/test_coupon.py").reply("Added expiry tests for coupons.")
    assert t.prompt("The banner still doesn't work").edit("a.py").reply("Fixed it.").draft().dead_ends == []
