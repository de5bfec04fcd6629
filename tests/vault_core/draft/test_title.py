import pytest

RAMBLE = "so the totals on the invoices have looked a bit odd to finance lately and nobody here knows why"


def built(t, prompt):
    return t.prompt(prompt).edit("billing/totals.py")


def test_a_long_request_is_cut_to_its_first_clause(t):
    built(t, "Move the invoice totals to cents, because finance keeps finding rounding errors in the export")
    assert t.reply("Done.").draft().title == "Move the invoice totals to cents"


def test_a_commit_names_a_session_whose_prompt_does_not(t):
    built(t, RAMBLE).commit("abc1234", "Initial commit of the tools").commit(
        "abc1235", "fix: round invoice totals"
    )
    assert t.reply("Done.").draft().title == "Round invoice totals"


@pytest.mark.parametrize(
    ("failed", "title"), [(False, "Exact invoice totals"), (True, "Round invoice totals")]
)
def test_a_pull_requests_title_beats_a_commits(t, failed, title):
    built(t, RAMBLE).commit("abc1234", "Round invoice totals")
    t.bash('gh pr create --title "fix: exact invoice totals" --body "Why"', failed=failed)
    assert t.reply("Done.").draft().title == title


@pytest.mark.parametrize(
    ("branch", "title"),
    [("ada/fix-invoice-totals", "Fix invoice totals"), ("brave-otter", "Work on billing/totals.py")],
)
def test_a_branch_names_the_session_only_if_it_is_about_the_work(t, branch, title):
    t.branch = branch
    assert built(t, RAMBLE).reply("Done.").draft().title == title


def test_the_branch_names_a_session_of_many_commits(t):
    t.branch = "invoice-export"
    for n, part in enumerate(["dates", "totals", "taxes", "names", "pages"]):
        built(t, f"Add invoice {part}").commit(f"abc123{n}", f"Export invoice {part}").reply("Done.")
    assert t.draft().title == "Invoice export"
