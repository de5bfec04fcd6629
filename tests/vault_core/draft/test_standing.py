import pytest

UNCOMMITTED = "Not committed in this session: `coupon.py`."


@pytest.mark.parametrize("reply", ["The cart is fixed.", "Done.", "It works now.", "I think so."])
def test_a_very_short_reply_is_the_left_off(work, reply):
    assert work.reply(reply).draft().left_off == f"{reply} {UNCOMMITTED}"


def test_a_reply_that_says_nothing_gives_way_to_its_request(work):
    work.reply("Coupons work.").prompt("Add refunds").edit("coupon.py").reply("Ok.")
    assert work.draft().left_off == f"Last worked on “Add refunds”. Ok. {UNCOMMITTED}"


def test_the_opening_is_quoted_whole_without_its_items_and_offers(work):
    opening = "Coupons now expire after a week. A nightly job removes them."
    reply = f"Perfect! {opening}\n\n- `a.py`: the expiry job\n\nShall I push?"
    assert work.reply(reply).draft().left_off == f"{opening} {UNCOMMITTED}"


def test_an_opening_that_says_little_comes_with_its_list(work):
    reply = "All done.\n\n## Changes\n\n- Added voucher codes. They are long.\n- Dropped the cache"
    left_off = work.reply(f"{reply}\n\n## Next steps\n\n- Write help").draft().left_off
    assert left_off == f"All done. Added voucher codes. Dropped the cache. {UNCOMMITTED}"


def test_a_cause_is_not_the_state_of_the_work(work):
    reply = "Root cause: the proxy strips cookies. Every login was lost.\n\nCodes now travel in the URL."
    assert work.reply(reply).draft().left_off.startswith("Codes now travel in the URL.")


@pytest.mark.parametrize(
    "line", ["The coupon form broke on checkout because:", "Run the shop to see coupons."]
)
def test_half_of_a_list_or_an_instruction_is_no_statement(work, line):
    assert work.reply(line).draft().left_off == UNCOMMITTED


def test_a_statement_comes_with_its_neighbour(work):
    reply = "Removed the coupon cache. Prices now come straight from the table.\n\nShall I go on?"
    assert work.reply(reply).draft().left_off.startswith(reply.partition("\n")[0])


def test_a_bare_last_word_comes_with_the_work_before_it(work):
    work.reply("Added coupons, which expire after a week.")
    work.prompt("commit").commit("abc1234", "Let coupons expire").reply("Committed as `abc1234`.")
    assert work.draft().left_off.endswith("session. Added coupons, which expire after a week.")


def test_a_later_reply_outdates_what_an_earlier_one_was_waiting_for(work, scored):
    work.reply("Coupons work, and are waiting for the nightly build.")
    work.prompt("and now?").reply("The nightly build has shipped coupons.")
    assert "waiting" not in scored(left_off=0.5).left_off


def test_a_commit_beats_an_unlikely_statement(work, scored):
    work.commit("abc1234", "Escape codes").reply("The editor warnings are old. " * 5)
    assert scored().left_off == "Committed the work; not pushed in this session."


def test_the_commit_comes_before_a_statement_that_would_fill_the_brief(work):
    work.commit("abc1234", "Escape codes").reply("Coupon codes are safe" + " and sound" * 15)
    assert work.draft().left_off.startswith(
        "Committed the work; not pushed in this session. Coupon codes are safe"
    )


def test_a_long_answer_in_passing_does_not_displace_the_work(work, scored):
    work.reply("Coupons now expire.").prompt("How do ports work?").reply("A port is a number. " * 6)
    assert scored().left_off.startswith("Coupons now expire.")


def test_a_recap_holds_until_work_follows(work):
    work.reply("Added the form.").recap("Adding coupons. They work end to end in staging. Next: write help.")
    assert "work end to end in staging." in work.draft().left_off
    left_off = work.prompt("go on").reply("Wrote the guide.").draft().left_off
    assert ("Wrote the guide." in left_off, "staging" in left_off) == (True, False)


@pytest.mark.parametrize("ending", [lambda t: t, lambda t: t.interrupt()], ids=["killed", "interrupted"])
def test_an_unfinished_turn_says_what_was_asked(work, ending):
    draft = ending(work).draft()
    assert (draft.status, draft.left_off) == ("interrupted", f"In mid-turn on “Add coupons”. {UNCOMMITTED}")


def test_an_unfinished_turn_gives_claudes_last_remark(work):
    draft = work.remark("The orders table has no index on its date.").bash("ls").draft()
    assert "Last said: “The orders table has no index on its date.”" in draft.left_off


def test_an_unanswered_request_comes_with_the_work_before_it(work):
    draft = work.reply("Coupons now expire.").prompt("Find the slow query").draft()
    assert draft.left_off.startswith("No answer yet to “Find the slow query”.")
    assert draft.left_off.endswith("Before that: Coupons now expire.")


def test_a_plan_that_was_refused_is_not_taken_for_work(t):
    t.prompt("Plan refunds").refuse("ExitPlanMode", {"plan": "# Refunds by ledger"}, "").reply("I will wait.")
    assert t.draft().left_off == "A plan was proposed and not yet approved: “Refunds by ledger”."


@pytest.mark.parametrize("thought", ["<think>\nDrop the orders.\n</think>\n", "Drop the orders.\n</think>\n"])
def test_thinking_is_not_prose(work, thought):
    assert (
        work.reply(f"{thought}Tax rounds to cents.").draft().left_off.startswith("Tax rounds to cents. Not")
    )


def test_words_before_the_thinking_are_prose(work):
    work.reply("Tax rounds to cents.\n<thinking>Drop the orders.</thinking>\n")
    assert work.draft().left_off.startswith("Tax rounds to cents. Not")


def test_a_remark_about_a_person_is_not_quoted_as_the_heading_of_a_list(work):
    left_off = work.reply("Done.\n\n## What Zed broke\n\n- Restored the voucher table").draft().left_off
    assert left_off == f"Done. Restored the voucher table. {UNCOMMITTED}"


def test_a_commit_in_a_scratch_repository_is_not_the_projects(work):
    trial = "cd /tmp && git init trial && cd trial && git add . && git commit -m 'Try restore'"
    draft = work.bash(trial, "[main (root-commit) b57f8c6] Try restore").reply("Coupons work.").draft()
    assert (draft.left_off, draft.commits) == (f"Coupons work. {UNCOMMITTED}", [])


def test_an_answer_from_before_a_commit_is_no_longer_the_state(t):
    t.prompt("Compare the voucher rules").bash("diff a b").reply(
        "The voucher rules are identical everywhere."
    )
    t.prompt("Commit my staged files").commit("abc1235", "Change the voucher rules").reply("Done.")
    assert "identical" not in t.draft().left_off


def test_word_of_uncommitted_changes_goes_once_they_are_committed(work):
    work.reply("All tests pass; changes are uncommitted on `main` for your review.")
    work.prompt("Commit it").commit("abc1234", "Add coupons to coupon.py").reply("Done.")
    assert "uncommitted" not in work.draft().left_off


def test_an_unanswered_question_is_quoted_however_unlike_a_goal(work, scored):
    work.reply("Coupons now expire.").prompt("Any idea for the tool's name?")
    assert scored().left_off.startswith("No answer yet to “Any idea for the tool's name?”")
