import pytest

PLAN = "# Plan: Offline mode\n\n### 1. Cache the catalogue locally\n### 2. Queue orders while offline\n"


@pytest.fixture
def work(t):
    return t.prompt("Add coupons").edit("coupon.py")


@pytest.mark.parametrize(
    ("closing", "steps"),
    [
        ("Want me to add an expiry date?", ["Add an expiry date (offered)"]),
        ("Let me know if you'd like me to add an expiry date.", ["Add an expiry date (offered)"]),
        ("Next: translate the labels.", ["Translate the labels"]),
        ("## Next steps\n1. Translate the labels\n2. Ask finance", ["Translate the labels", "Ask finance"]),
        ("- [x] Draw the form\n- [ ] Translate the labels", ["Translate the labels"]),
        ("You'll need to restart the worker.", ["You'll need to restart the worker"]),
        ("Not pushed.", ["The commits are not pushed yet"]),
        ("I'll merge it once the build ends.", ["I'll merge it once the build ends"]),
        ("**To test:**\n1. Open the cart\n2. Enter a code", ["Test by hand: Open the cart; Enter a code"]),
        (
            "1. Keep the old codes\n2. Reissue them\n\nWhich one?",
            ["Which one? Keep the old codes / Reissue them"],
        ),
        ("## To do\n- Ask finance\n\nShall I start on any of these?", ["Ask finance"]),
        ("## To do\n- Ask finance\n\nShall I add an index?", ["Ask finance", "Add an index (offered)"]),
        ("Haluatko, että lisään testit?", ["Haluatko, että lisään testit?"]),
        ("次のステップ:\n- 有効期限を追加する", ["有効期限を追加する"]),
        ("Is there anything else you need? Let me know if it breaks.", []),
        ("Next time the page loads, it shows them.", []),
    ],
)
def test_the_last_replys_open_ends_are_steps(work, closing, steps):
    assert work.reply(f"Added the coupon form.\n\n{closing}").draft().next_steps == steps


def test_an_offer_that_points_back_brings_its_subject(work):
    draft = work.reply("Added coupons.\n\nThe index on orders is missing. Want me to fix that?").draft()
    assert draft.next_steps == ["The index on orders is missing. Fix that (offered)"]


def test_an_offer_is_stale_once_it_is_answered(work):
    work.reply("Added coupons. Want me to add an expiry date?").prompt("yes").edit("coupon.py")
    assert work.draft().next_steps == ["Finish: Add an expiry date"]
    assert work.reply("They lapse after a week.").draft().next_steps == []


def test_a_step_outlives_a_passing_question_but_not_its_own_work(work):
    work.reply("Added coupons. Next: translate the labels.").prompt("Which port is it on?").reply(
        "Port 8000."
    )
    assert work.draft().next_steps == ["Translate the labels"]
    work.prompt("Do the labels in French").edit("fr.po").reply("Translated all labels.")
    assert work.draft().next_steps == []


def test_a_deed_closes_the_step_that_names_it(work):
    work.reply("Added coupons. Next: push the branch.").prompt("Ship when ready please").bash(
        "git push"
    ).reply("Sent.")
    assert work.draft().next_steps == []


def test_open_tasks_are_steps_with_the_running_one_first(work):
    work.todos(completed=["Draw the form"], pending=["Ask finance"], in_progress=["Translate the labels"])
    assert work.reply("Added the form.").draft().next_steps == ["Translate the labels", "Ask finance"]


def test_a_task_list_that_the_session_moved_past_is_dropped(work):
    work.todos(pending=["Ask finance"]).reply("Added the form.")
    work.prompt("Fix the footer").edit("a.css").reply("Fixed.").prompt("Fix the header").edit("b.css").reply(
        "Fixed."
    )
    assert work.draft().next_steps == []


def test_a_plan_that_was_not_approved_is_the_next_step(t):
    t.prompt("Plan offline mode").refuse("ExitPlanMode", {"plan": PLAN}, "").interrupt()
    draft = t.draft()
    assert draft.left_off == "A plan was written but not approved: Offline mode."
    assert draft.next_steps == [
        "Approve or revise the plan: Cache the catalogue locally; Queue orders while offline"
    ]


def test_an_unanswered_question_is_a_step(work):
    draft = work.reply("Added coupons.").prompt("Which tax rate applies in Norway?").interrupt().draft()
    assert draft.next_steps == ["Answer: Which tax rate applies in Norway?"]


def test_a_summarys_pending_tasks_hold_until_work_follows(work):
    work.reply("Added coupons.").compact("7. Pending Tasks:\n   - Ask finance\n\n8. Current Work: coupons")
    assert work.draft().next_steps == ["Ask finance"]
    assert work.prompt("go on").edit("mail.txt").reply("Wrote the mail.").draft().next_steps == []


def test_a_thing_to_try_is_tried_once_the_user_answers(work):
    assert work.reply("Added coupons. Restart the worker.").draft().next_steps == ["Restart the worker"]
    assert work.prompt("Which port is it on?").reply("Port 8000.").draft().next_steps == []


def test_a_later_report_on_the_same_request_replaces_its_steps(work):
    work.reply("Added coupons. Next: chase the rounding fault.").notification(work.call_id)
    assert work.reply("That was a false alarm. Next: ask finance.").draft().next_steps == ["Ask finance"]
