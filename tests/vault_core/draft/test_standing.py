import pytest


@pytest.fixture
def work(t):
    return t.prompt("Add coupons").edit("coupon.py")


def test_left_off_has_no_cheer_tables_code_or_offers(work):
    reply = "Perfect! ✅ I've added **coupons** to [cart.py](cart.py:3).\n\n"
    reply += "| a | b |\n|--|--|\n\n```\nx = 1\n```\nShall I push?"
    assert work.reply(reply).draft().left_off == "Added coupons to cart.py."


def test_a_bare_last_word_comes_with_the_work_before_it(work):
    work.reply("Coupons now expire after a week. They are not committed yet.")
    work.prompt("commit").commit("abc1234", "Add coupons").reply("Committed as `abc1234`.")
    assert work.draft().left_off == "Coupons now expire after a week. Committed as `abc1234`."


def test_a_reply_that_says_nothing_gives_way_to_the_facts(work):
    assert work.reply("Done!").draft().left_off == "Edited `coupon.py`."


def test_a_recap_holds_until_work_follows(work):
    work.reply("Added the form.").recap("Coupons work end to end. Next: write the help page.")
    draft = work.draft()
    assert (draft.left_off, draft.next_steps) == ("Coupons work end to end.", ["Write the help page"])
    draft = work.prompt("go on").edit("help.md").reply("Wrote the guide.").draft()
    assert (draft.left_off, draft.next_steps) == ("Wrote the guide.", [])


@pytest.mark.parametrize("ending", [lambda t: t, lambda t: t.interrupt()], ids=["killed", "interrupted"])
def test_an_unfinished_turn_says_so(work, ending):
    draft = ending(work).draft()
    assert (draft.status, draft.next_steps) == ("interrupted", ["Finish: Add coupons"])
    assert draft.left_off == "In mid-turn, after edits to `coupon.py`."


def test_an_api_error_is_a_blocker_in_plain_words(work):
    draft = work.api_error('API Error: 529 {"error":{"message":"Overloaded"},"id":"r1"}').draft()
    assert (draft.status, draft.blockers) == (
        "api-error",
        ["The last request failed. API Error: 529. Overloaded."],
    )
    assert work.prompt("retry").reply("Added coupons.").draft().blockers == []


def test_a_failure_stands_until_the_same_check_passes(work):
    work.bash("uv run pytest -q", "FAILED tests/test_cart.py::test_sum - boom", failed=True).bash(
        "npm run lint"
    )
    draft = work.reply("Added coupons.").draft()
    assert draft.status == "failing"
    assert draft.blockers == ["`pytest` failed on its last run, at `tests/test_cart.py::test_sum`"]
    draft = work.prompt("fix it").bash("python -m pytest").reply("Fixed the sum.").draft()
    assert (draft.status, draft.blockers) == ("finished", [])


def test_a_pipe_does_not_hide_a_failure(work):
    assert (
        work.bash("npm test | tail", "Tests: 2 failed, 5 passed").reply("Added it.").draft().status
        == "failing"
    )


@pytest.mark.parametrize(
    "command", ["grep pytest setup.cfg", "cat > notes <<EOF\nmake test\nEOF", "ls tests"]
)
def test_a_failed_command_that_is_no_check_is_no_failure(work, command):
    assert work.bash(command, failed=True).reply("Added coupons.").draft().status == "finished"


def test_a_failure_on_purpose_is_cleared_by_the_report(work):
    work.bash("go test ./...", "FAIL", failed=True).reply(
        "The new test catches the old bug. All tests pass now."
    )
    assert work.draft().status == "finished"


def test_a_stated_blocker_is_kept_and_a_denied_one_is_not(work):
    draft = work.reply(
        "Added coupons. The rollout is blocked on the tax key. There are no blockers in CI."
    ).draft()
    assert draft.blockers == ["The rollout is blocked on the tax key."]


def test_left_off_does_not_repeat_a_step(work):
    draft = work.reply("Added the coupon form. You'll need to restart the worker.").draft()
    assert (draft.left_off, len(draft.next_steps)) == ("Added the coupon form.", 1)


def test_a_running_turn_is_not_called_unanswered(work):
    work.reply("Coupons now expire after a week.").prompt("Find the slow query")
    assert work.draft().left_off == "Coupons now expire after a week."
    draft = work.bash("ls").remark("The orders table has no index on its date.").bash("ls").draft()
    assert draft.left_off.startswith("In mid-turn, with no edits yet. The orders table has no index")
    assert draft.next_steps == ["Finish: Find the slow query"]


def test_the_commit_leads_a_vague_report(work):
    draft = (
        work.commit("abc1234", "Escape the coupon code")
        .reply("Both issues are fixed. All tests pass.")
        .draft()
    )
    assert draft.left_off == "Last commit `abc1234`: Escape the coupon code. All tests pass."


def test_left_off_names_the_pull_request(work):
    work.bash("gh pr create", "https://example.com/acme/shop/pull/7")
    assert work.reply("Coupons now expire.").draft().left_off == "Coupons now expire (PR #7)."


def test_left_off_has_no_file_list_tour_or_praise(work):
    reply = "Coupons now expire.\n\n### Files changed\n- a.py - The expiry job\n\n**How it works:**\n"
    reply += "1. A job wakes at night\n\nThe shop is production-ready."
    assert work.reply(reply).draft().left_off == "Coupons now expire."


def test_an_item_with_its_own_verb_loses_its_label(work):
    draft = work.reply("- **Safer input** - Escaped the coupon code in receipts").draft()
    assert draft.left_off == "Escaped the coupon code in receipts."


def test_a_root_cause_goes_under_done_and_the_fix_under_left_off(work):
    draft = work.reply(
        "## Root cause\nThe proxy strips cookies.\n\n## Fix\nCodes now travel in the URL."
    ).draft()
    assert (draft.left_off, draft.done) == (
        "Codes now travel in the URL.",
        ["Root cause: The proxy strips cookies."],
    )


def test_an_answer_in_passing_is_set_apart_from_the_work(work):
    work.reply("Coupons now expire.").prompt("Which port is it on?").reply("The shop listens on 8000.")
    assert work.draft().left_off == "The shop listens on 8000. Before that: Coupons now expire."
