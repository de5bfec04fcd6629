import pytest

OPENING = "Coupons apply at checkout, in baskets and on printed receipts.\n\n"


def test_commits_and_pull_requests_are_done_once_and_chores_are_not(work, scored):
    work.title("Add coupons").commit("abc1234", "fix: escape the voucher code")
    work.commit("abc1235", "chore: bump version to 2").bash("gh pr create --title 'Escape the voucher code'")
    assert scored(done=0.9).done == ["Escape the voucher code."]


def test_a_body_adds_details_but_does_not_restate_its_subject(work, scored):
    body = "Quote each coupon before printing, so that markup stays text.\n\n- Reject blank vouchers"
    work.commit("abc1234", f"Escape coupon markup\n\n{body}").reply("Done.")
    assert scored(done=0.9).done == ["Escape coupon markup.", "Reject blank vouchers."]


def test_an_item_under_the_name_of_a_file_keeps_it(work, scored):
    work.reply(f"{OPENING}**`tax.py`:**\n- Updated all three callers")
    assert scored(done=0.9).done == ["`tax.py`: Updated all three callers."]


@pytest.mark.parametrize(
    ("line", "is_done"),
    [
        ("Added an expiry job.", True),
        ("The problem was a stale cache.", False),
        ("You can restart the worker.", False),
        ("Pushed to the release branch.", False),
    ],
)
def test_a_report_must_tell_of_work_that_left_off_does_not(work, scored, line, is_done):
    work.reply(f"{OPENING}- {line}")
    assert scored(done=0.9).done == ([line] if is_done else [])


def test_a_change_that_a_later_turn_took_out_is_not_done(work, scored):
    work.reply(f"{OPENING}- Added a `QueueGroup` field to the settings\n- Added an expiry job")
    work.prompt("no groups").edit("coupon.py").reply("Removed `QueueGroup` again.")
    done = scored(done=0.9).done
    assert ("Added an expiry job." in done, "QueueGroup" in str(done)) == (True, False)


def test_work_with_a_commit_needs_a_likelier_report_than_work_without(work, scored):
    work.reply(f"{OPENING}- Added an expiry job")
    assert scored(done=0.6).done == ["Added an expiry job."]
    work.prompt("commit").commit("abc1234", "Sell vouchers")
    assert scored(done=0.6).done == ["Sell vouchers."]


def test_answers_are_what_was_done_only_if_nothing_was_edited(t):
    t.prompt("Why is checkout slow?").reply("Each cart row makes its own tax query.")
    assert t.prompt("And search?").reply("Search lacks an index.").draft().done == [
        "Each cart row makes its own tax query."
    ]
    assert t.prompt("Fix both").edit("a.py").reply("Added an index.").draft().done == []


def test_earlier_short_turns_stay_findable(t):
    for word in ("quokka", "wombat", "okapi"):
        t.prompt(f"Add the {word} exporter").edit("a.py").reply(f"The {word} exporter is written.")
    draft = t.draft()
    assert (draft.goal.partition(".")[0], draft.left_off[:9]) == ("Add the quokka exporter", "The okapi")
    assert draft.done == ["The quokka exporter is written.", "The wombat exporter is written."]
