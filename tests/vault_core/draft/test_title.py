import pytest


def built(t, prompt):
    return t.prompt(prompt).edit("billing/totals.py")


def test_a_long_request_is_cut_between_words(t):
    built(t, "Move the invoice totals to cents, because finance keeps finding rounding errors in the export")
    assert (
        t.draft().title == "Move the invoice totals to cents, because finance keeps finding rounding errors…"
    )


@pytest.mark.parametrize(("failed", "title"), [(False, "Exact invoice totals"), (True, "Look at invoices")])
def test_a_pull_request_names_the_session(t, failed, title):
    built(t, "Look at invoices").bash('gh pr create --title "fix: exact invoice totals"', failed=failed)
    assert t.draft().title == title


@pytest.mark.parametrize(
    ("given", "title"), [("Exact totals", "Exact totals"), ("Coding session", "Add tax")]
)
def test_the_clients_title_is_used_if_it_says_something(t, given, title):
    assert built(t, "Add tax").title(given).draft().title == title


def test_the_users_name_for_the_session_wins_unless_it_was_carried_over(t):
    built(t.raw({"type": "custom-title", "customTitle": "old work"}), "Add a size chart")
    assert t.draft().title == "Add a size chart"
    assert t.raw({"type": "custom-title", "customTitle": "sizes"}).draft().title == "Add a size chart (sizes)"
    assert t.raw({"type": "custom-title", "customTitle": "Shoe sizes"}).draft().title == "Shoe sizes"


def test_with_no_request_the_edited_files_are_the_title(t):
    assert t.edit("a.py").edit("b.py").edit("a.py").draft().title == "Work on a.py and b.py"


def test_a_question_that_led_to_edits_gives_way_to_the_files(t):
    assert built(t, "Are those totals supposed to be there?").draft().title == "Work on billing/totals.py"


def test_one_commit_of_many_does_not_name_the_session(t):
    t.prompt("go").edit("a.py")
    for number, subject in enumerate(["Sell gift cards", "Round tax to cents", "Queue the receipts"]):
        t.commit(f"abc123{number}", subject)
    assert t.draft().title.endswith(", and more")


def test_the_clients_title_is_stale_if_other_work_came_later(t):
    t.prompt("Show usage statistics").reply("None.").prompt("pwd").reply("Here.").title("Usage statistics")
    assert built(t, "Move the billing totals to cents").draft().title == "Move the billing totals to cents"
