import pytest

PLAN = "# Plan: Offline mode\n\n## Context\n\nThe till stops selling when the network drops.\n\n## Steps\n\n"
PLAN += "- Change one more part of the till\n" * 15


def built(t, prompt):
    return t.prompt(prompt).edit("app.py").reply("Changed the code.")


@pytest.mark.parametrize(
    ("prompt", "goal"),
    [
        ("ok, can you add a retry to the uploader?", "Add a retry to the uploader."),
        ("Tidy @src/io.py", "Tidy src/io.py."),
        ("Review https://example.com/acme/shop/pull/12#note_5 today", "Review PR #12 today."),
        ("Implement this issue:\nhttps://example.com/a/b/issues/6", "Implement this issue: issue #6."),
        ("Fix it", "Work on `app.py`. Asked: “Fix it.”"),
        ("Add a size chart.\\\n", "Add a size chart."),
    ],
)
def test_the_goal_is_the_request_without_its_wrapping(t, prompt, goal):
    assert built(t, prompt).draft().goal == goal


def test_a_request_with_no_full_stop_is_cut_and_not_lost(t):
    assert built(t, "Port the shop" + " and the till" * 40).draft().goal.startswith("Port the shop and")


def test_a_request_comes_with_what_is_wrong(t):
    prompt = "The cart total drops the cents. Fix the rounding and add a test."
    assert built(t, prompt).draft().goal == prompt


def test_a_greeting_is_not_the_goal(t):
    t.prompt("hi").reply("Hello.")
    assert built(t, "Add a size chart").draft().goal == "Add a size chart."


def test_a_bare_command_is_the_goal(t):
    assert t.slash("init").edit("CLAUDE.md").reply("Created it.").draft().goal == "Run `/init`."


def test_a_plan_says_what_and_why(t):
    draft = built(t, f"Implement the following plan:\n\n{PLAN}").draft()
    assert draft.goal == "Offline mode. The till stops selling when the network drops."


def test_a_commit_that_names_the_work_also_says_what_was_wrong(t):
    why = "Markup in a code was printed as it came, which broke the receipt."
    draft = (
        t.prompt("go").edit("a.py").commit("abc1234", f"Escape coupon codes\n\n{why}").reply("Done.").draft()
    )
    assert (draft.goal, draft.left_off) == (
        f"Escape coupon codes. {why}",
        "Committed the work; not pushed in this session.",
    )


def test_the_works_name_comes_before_a_request_that_does_not_give_it(t, scored):
    built(t, "the receipts look awful with brackets").title("Escape coupon codes")
    asked = "Asked: “The receipts look awful with brackets.”"
    assert scored(goal=0.5).goal == f"Escape coupon codes. {asked}"
    assert scored(goal=0.1).goal == "Escape coupon codes."


def test_the_request_that_led_to_the_edits_beats_an_opening_question(t, scored):
    t.prompt("Show the usage statistics").reply("There are none.")
    t.prompt("Summarise the core rules").edit("core_rules.md").reply("Wrote the summary.")
    assert scored(goal=0.5).goal == "Summarise the core rules."


def test_a_request_for_a_look_is_not_the_goal_of_the_edits_that_followed(t, scored):
    t.prompt("Take a look at the voucher form").reply("It has three fields.")
    t.prompt("Fewer voucher fields").edit("voucher.py").reply("The voucher form has one field.")
    assert scored(goal=0.5).goal == "Fewer voucher fields."


def test_a_comment_in_pasted_code_is_no_request(t, scored):
    built(t, "Two voucher tests are unhappy\n\n# Create a temporary project path\npath = make()")
    assert "temporary" not in scored(goal=0.5).goal


def test_a_later_correction_does_not_displace_the_first_request(t, scored):
    t.prompt("A changelog for the next release").reply("In which format?")
    t.prompt("Not that format, the shorter changelog").edit("CHANGELOG.md").reply("Wrote the changelog.")
    assert scored(goal=0.5).goal == "A changelog for the next release."


def test_a_doubtful_request_is_only_quoted_after_what_is_certain(t, scored):
    t.prompt("hi").reply("Hello.").prompt("I meant the other hooks").edit("hk.pkl").reply("Restored.")
    assert scored(goal=0.1).goal == "Work on `hk.pkl`. Asked: “I meant the other hooks.”"


def test_one_commit_of_many_is_not_called_the_goal(t, scored):
    t.prompt("go").edit("a.py")
    for number, subject in enumerate(["Sell gift cards", "Round tax to cents", "Queue the receipts"]):
        t.commit(f"abc123{number}", subject)
    assert scored(goal=0.5, done=0.9).goal == "The work included: Sell gift cards; Round tax to cents."


def test_a_recap_from_before_the_work_is_not_its_goal(t):
    t.prompt("hi").reply("Hello.").recap("You loaded the context. Nothing is asked yet.")
    assert built(t, "Add a size chart").draft().goal == "Add a size chart."


def test_of_much_later_work_the_largest_pieces_are_named(t):
    built(t, "Fix the login redirect")
    for name, files in [("tax", 2), ("mail", 1), ("stock", 3), ("search", 1)]:
        t.prompt(f"Move {name}.py to {name[::-1]}.go")
        for number in range(files):
            t.edit(f"{name}{number}.py")
    goal = t.draft().goal
    assert [name for name in ("tax", "mail", "stock", "search") if name in goal] == ["tax", "stock"]


SUMMARY = "1. Primary Request and Intent:\n   The user asked me to move the invoice totals to cents."
SUMMARY += "\n\n2. Key Technical Concepts:\n   - Rounding of zebra prices"


def test_a_transcript_that_starts_at_a_compaction_takes_its_goal_from_the_summary(t):
    draft = t.compact(SUMMARY).edit("a.py").reply("Done.").draft()
    assert (draft.goal, "zebra" in str(draft)) == ("Move the invoice totals to cents.", False)


def test_a_later_summary_is_not_quoted(t):
    assert "invoice" not in str(built(t, "Add a size chart").compact(SUMMARY).reply("Done.").draft())


def test_a_recap_beats_the_request(t):
    built(t, "Look at the totals").recap("Goal: move invoices to cents. Half is done. Next: the export.")
    assert t.draft().goal == "Move invoices to cents."


def test_a_name_beats_a_request_that_points_at_something_unseen(t):
    t.prompt("Create a branch to fix this and open a PR").edit("a.py")
    assert t.commit("abc1234", "Escape the coupon code").draft().goal == "Escape the coupon code."


def test_a_short_order_for_the_same_work_stays_in_the_users_words(t):
    t.prompt("Add tax rounding and commit it").edit("a.py").commit("abc1234", "Round tax to cents")
    assert t.draft().goal == "Add tax rounding and commit it."


def test_code_names_the_work_before_its_docs_or_chores(t):
    t.prompt("go").edit("a.py").commit("abc1230", "docs: describe gift cards in the manual")
    t.commit("abc1231", "feat: sell gift cards").commit("abc1232", "Address review comments on gift cards")
    assert t.draft().goal == "Sell gift cards."


def test_a_session_that_drifts_names_its_later_work(t):
    built(t, "Fix the login redirect").prompt("next").edit("mail.py")
    t.bash('gh pr create --title "fix: send receipts through the mail queue"')
    assert "Send receipts through the mail queue" in t.draft().goal
    t.prompt("next").edit("tax.py").bash('gh pr create --title "fix: round tax to cents on invoices"')
    assert t.draft().goal.count("Round tax to cents on invoices") == 1
