import pytest

LINK = "https://example.com/acme/shop/pull/7"


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("main -> main", "Committed and pushed the work."),
        (" ! [rejected] main -> main", "Committed the work; not pushed in this session."),
    ],
)
def test_a_push_counts_unless_it_was_refused(work, output, text):
    work.commit("abc1234", "Escape codes").bash("git push 2>&1 | tail", output).reply("Done.")
    assert work.draft().left_off == text


def test_a_commit_after_the_push_is_not_pushed(work):
    work.title("Coupons").commit("abc1234", "One").bash("git push").commit("abc1235", "Two").reply("Done.")
    assert work.draft().left_off == "Committed several changes, the last “Two”; not pushed in this session."


@pytest.mark.parametrize(("reply", "is_denied"), [("Pushed to origin.", False), ("Not pushed.", True)])
def test_a_push_that_only_claude_speaks_of_is_not_denied(work, reply, is_denied):
    left_off = work.commit("abc1234", "One").bash("./ship").reply(reply).draft().left_off
    assert ("not pushed in this session" in left_off) == is_denied


def test_a_merge_that_the_user_speaks_of_is_not_denied(work):
    work.commit("abc1234", "One").bash("gh pr create --title 'Escape codes'", LINK).reply("Done.")
    assert "no merge" not in work.prompt("I merged it").reply("Ok.").draft().left_off


def test_a_turn_that_only_had_to_commit_is_finished_by_its_commit(work):
    assert work.reply("Done.").slash("commit").commit("abc1234", "One").draft().status == "finished"
    assert work.interrupt().draft().status == "interrupted"


def test_a_pull_request_is_opened_then_added_to_then_merged(work):
    work.title("Coupons at the till").commit("abc1234", "One").bash(
        "gh pr create --title 'Escape codes'", LINK
    ).reply("Done.")
    assert work.draft().left_off == (opened := "Opened PR #7 “Escape codes”, with no merge seen.")
    later = work.commit("abc1235", "Two").reply("Done.").draft().left_off
    assert later == f"{opened} Later commits were not pushed in this session."
    assert "Merged" not in work.bash("gh pr merge 7 --auto").reply("Done.").draft().left_off
    assert work.bash("gh pr merge 7 --squash").reply("Done.").draft().left_off == "Merged PR #7."


def test_only_edits_after_the_last_commit_are_not_committed(work):
    work.commit("abc1234", "One").edit("tax.py").edit("/tmp/try.py").reply("Done.")
    assert (
        work.draft().left_off
        == "Not committed in this session: `tax.py`. Earlier: Committed the work; not pushed in this session."
    )


@pytest.mark.parametrize(
    "unseen",
    [
        lambda t: t.reply("A helper committed everything."),
        lambda t: t.reply("Done.").slash("commit").reply("Ok."),
        lambda t: t.bash("git restore .").reply("Done."),
    ],
)
def test_edits_that_may_be_committed_or_gone_are_not_called_uncommitted(work, unseen):
    assert "Not committed" not in unseen(work).draft().left_off


@pytest.mark.parametrize(
    "commit",
    [
        lambda t: t.bash("git commit -am 'Round tax'", "ok abc1234"),
        lambda t: t.bash("./ship 'Round tax'", "[main abc1234] Round tax\n 1 file changed, 2 insertions(+)"),
        lambda t: t.user_shell("git commit -am 'Round tax'", "[main abc1234] Round tax"),
    ],
    ids=["filtered", "wrapper", "by the user"],
)
def test_a_commit_counts_however_it_was_made(work, commit):
    draft = commit(work).draft()
    assert (draft.commits, "Not committed" in draft.left_off) == (["abc1234 Round tax"], False)


def test_edits_are_named_even_if_they_may_be_committed(work):
    assert work.reply("A helper committed everything.").draft().left_off.endswith("Edited `coupon.py`.")


def test_the_users_own_commit_is_no_unfinished_turn(work):
    assert work.reply("Done.").user_shell("git commit", "[main abc1234] Tax").draft().status == "finished"


@pytest.mark.parametrize(("pipe", "is_counted"), [("", True), (" | tail -1", False)])
def test_a_commit_that_shows_no_hash_counts_by_its_exit_status(work, pipe, is_counted):
    work.bash(f"git commit -m 'Round tax'{pipe}", "hooks ran").reply("Done.")
    assert ("Committed the work" in work.draft().left_off) == is_counted


def test_an_api_error_is_a_blocker_in_plain_words(work):
    draft = work.api_error('API Error: 529 {"error":{"message":"Overloaded"},"id":"r1"}').draft()
    assert draft.status == "api-error"
    assert draft.blockers == ["The last request failed. API Error: 529. Overloaded."]
    assert work.prompt("retry").reply("Added coupons.").draft().blockers == []


@pytest.mark.parametrize("later", [lambda t: t.bash("python -m pytest"), lambda t: t.edit("coupon.py")])
def test_a_failure_stands_until_the_check_passes_or_the_code_changes(work, later):
    work.bash("uv run pytest -q", "FAILED tests/test_cart.py::test_sum - boom", failed=True)
    draft = work.bash("npm run lint").reply("Added coupons.").draft()
    assert draft.status == "failing"
    assert draft.blockers == ["`pytest` failed on its last run, at `tests/test_cart.py::test_sum`"]
    draft = later(work.prompt("fix it")).reply("Fixed the sum.").draft()
    assert (draft.status, draft.blockers) == ("finished", [])


@pytest.mark.parametrize(
    ("output", "status"), [("2 failed, 5 passed", "failing"), ("error: no such coupon\n7 passed", "finished")]
)
def test_behind_a_pipe_the_runners_count_decides(work, output, status):
    assert work.bash("npm test | tail", output).reply("Added it.").draft().status == status


@pytest.mark.parametrize(
    "command", ["grep pytest setup.cfg", "cat > notes <<EOF\nmake test\nEOF", "ls tests"]
)
def test_a_failed_command_that_is_no_check_is_no_failure(work, command):
    assert work.bash(command, failed=True).reply("Added coupons.").draft().status == "finished"


@pytest.mark.parametrize(
    ("target", "kept"), [("HEAD~1", 1), ("--hard HEAD^", 1), ("HEAD~1 -- a.py", 2), ("HEAD", 2)]
)
def test_a_commit_that_was_reset_is_not_counted(work, target, kept):
    work.commit("abc1234", "One").commit("abc1235", "Two").bash(f"git reset {target}")
    assert work.draft().commits == ["abc1234 One", "abc1235 Two"][:kept]


def test_a_merge_by_another_tool_counts_on_claudes_word(work):
    work.commit("abc1234", "One").remark("PR #7 merged. Now the branch.").bash("git pull").reply("Done.")
    assert work.draft().left_off == "Merged PR #7."


def test_a_write_that_was_refused_comes_before_the_claim_that_it_was_made(t):
    t.prompt("Write a guide").tool("Write", {"file_path": "guide.md"}, "No permission", failed=True)
    assert t.reply("Created the guide.").draft().left_off.startswith("The last turn's edits were refused")
    assert "refused" not in t.edit("guide.md").reply("Created the guide.").draft().left_off


def test_a_check_that_passed_is_told_until_the_code_changes(work):
    told = "The last run of `pytest` showed no failure."
    assert work.bash("pytest").reply("Added coupons.").draft().left_off.endswith(told)
    assert told not in work.edit("tax.py").reply("Added tax.").draft().left_off


@pytest.mark.parametrize("command", ["ruff format a.py", "cargo fmt", "gofmt -w .", "npx prettier --write ."])
def test_a_formatter_changes_the_code_that_failed(work, command):
    work.bash("ruff check a.py && ruff format --check a.py", "Would reformat: a.py", failed=True)
    assert work.bash("ruff format --check b.py").draft().blockers
    assert not work.bash(command).reply("Added coupons.").draft().blockers


def test_a_missing_script_is_no_failing_check(work):
    assert (
        not work.bash("npm run lint", 'Missing script: "lint"', failed=True).reply("Done.").draft().blockers
    )


def test_a_push_by_the_user_counts(work):
    work.commit("abc1234", "One").reply("Done.").user_shell("git push", "main -> main")
    assert work.draft().left_off.startswith("Committed and pushed")


def test_a_push_in_the_middle_of_a_long_session_is_remembered(work):
    for number in range(60):
        work.reply("Done.").prompt(f"Explain part {number}")
        if number == 8:
            work.commit("abc1234", "One").bash("git push")
    assert "Committed and pushed" in work.reply("Done.").draft().left_off


def test_a_check_that_the_user_ran_counts_by_the_runners_count(work):
    work.reply("Added coupons.").user_shell("pytest", "5 failed, 2 passed")
    assert work.draft().status == "failing"
    assert work.user_shell("pytest", "7 passed").draft().status == "finished"


def test_edits_whose_commit_has_no_result_yet_are_not_called_uncommitted(work):
    work.bash("git commit -am 'Add coupons'")
    *asked, _ = work.path.read_text().splitlines(keepends=True)
    work.path.write_text("".join(asked))
    assert "A commit of `coupon.py` was under way" in work.draft().left_off


def test_a_pull_request_that_is_other_work_is_named(work):
    work.title("Coupons at the till").prompt("next").edit("ci.yml").commit("abc1234", "One")
    work.bash("gh pr create --title 'Repair the release workflow'", LINK).reply("Done.")
    assert "PR #7 “Repair the release workflow”" in work.draft().left_off


@pytest.mark.parametrize(
    "told", ["This Bash command contains multiple operations.", "Ask first, says a hook"]
)
def test_a_check_that_was_denied_has_not_failed(work, told):
    work.tool("Bash", {"command": "make generate && make test"}, told, True, toolDenialKind="user-rejected")
    draft = work.reply("Added coupons.").draft()
    assert (draft.status, draft.blockers) == ("finished", [])
