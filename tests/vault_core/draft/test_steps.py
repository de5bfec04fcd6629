import pytest


def test_a_stated_step_holds_through_a_commit_but_not_through_more_work(work):
    work.reply("Added coupons. Next: write the help page.").prompt("commit").commit("abc1234", "Add coupons")
    assert work.reply("Committed.").draft().next_steps == ["Write the help page"]
    assert work.prompt("go on").edit("help.md").reply("Wrote it.").draft().next_steps == []


def test_a_step_to_commit_ends_with_the_commit(work):
    work.reply("Added coupons. Next: commit the form.").prompt("yes").commit("abc1234", "Add coupons")
    assert work.reply("Committed.").draft().next_steps == []


@pytest.mark.parametrize(
    ("line", "is_step"),
    [
        ("The refund form still needs a test.", True),
        ("The refund form has a test.", False),
        ("The refund form still skips tax, by design.", False),
        ("Saved the refund notes in `todos/pending/refunds.md` today.", False),
        ("Once you merge, I'll tag the release.", True),
        ("What would you like to do next?", False),
        ('"Which orders are still waiting for a refund?"', False),
    ],
)
def test_a_likely_step_must_sound_open(work, scored, line, is_step):
    work.reply(f"Added coupons.\n\n{line}")
    assert scored(next=0.9).next_steps == ([line.rstrip(".")] if is_step else [])


def test_an_offer_is_marked_as_one(work, scored):
    work.reply("Added coupons.\n\nWant me to poll the refund job?")
    assert scored(next=0.9).next_steps == ["Offered to poll the refund job"]


def test_an_item_sounds_open_by_its_heading(work, scored):
    aside = "Codes use capitals throughout the till and the shop, though old ones still work"
    work.reply(f"Added coupons.\n\n## Next steps\n\n1. Write the refund guide\n\n## Notes\n\n- {aside}")
    assert scored(next=0.9).next_steps == ["Write the refund guide"]


def test_open_tasks_are_steps_until_edits_pass_them_by(work):
    work.todos(completed=["Add the form"], pending=["Write help"]).reply("Added the form.")
    assert work.draft().next_steps == ["Write help"]
    assert work.prompt("Fix tax").edit("tax.py").reply("Fixed tax.").draft().next_steps == []


def test_a_list_that_was_left_in_mid_task_counts_only_while_the_turn_runs(work):
    assert work.todos(in_progress=["Add the form"]).draft().next_steps == ["Add the form"]
    assert work.reply("Added the form.").draft().next_steps == []


def test_a_list_of_next_steps_stays_a_list(work, scored):
    work.reply("Added coupons.\n\nNext steps:\n1. Write the refund guide\n2. Open the pull request")
    assert scored().next_steps == ["Write the refund guide", "Open the pull request"]


def test_a_step_that_waits_for_a_merge_holds_through_a_commit(work, scored):
    work.reply("Added coupons.\n\nThe guide still needs a page once PR #7 is merged.")
    work.prompt("commit").commit("abc1234", "Add coupons").reply("Done.")
    assert scored(next=0.9).next_steps == ["The guide still needs a page once PR #7 is merged"]


@pytest.mark.parametrize("heading", ["## Next steps", "**Next Steps**", "**What's left:**", "Still to do:"])
def test_a_list_under_a_heading_for_steps_needs_no_score(work, scored, heading):
    steps = "- Translate the labels\n- Open the pull request"
    work.reply(f"Added coupons.\n\n{heading}\n{steps}\n\n## Notes\n- Codes ignore case")
    assert scored().next_steps == ["Translate the labels", "Open the pull request"]
