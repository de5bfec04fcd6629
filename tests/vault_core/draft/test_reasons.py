OPENING = "Coupons apply at checkout, in baskets and on printed receipts.\n\n"
REASON = "Logins were lost because the proxy strips cookies."


def test_a_likely_line_must_also_give_a_reason(work, scored):
    work.reply(f"{OPENING}- {REASON}\n- The form has three fields.")
    assert scored(lesson=0.5).dead_ends == [REASON]


def test_a_remark_in_mid_turn_must_be_more_likely(work, scored):
    work.remark(REASON).edit("a.py").reply(OPENING)
    assert (scored(lesson=0.5).dead_ends, scored(lesson=0.9).dead_ends) == ([], [REASON])


def test_what_claude_is_about_to_do_is_no_lesson(work, scored):
    work.remark("Let me look again, because the proxy strips cookies.").edit("a.py").reply(OPENING)
    assert scored(lesson=0.9).dead_ends == []


def test_the_change_that_put_a_fault_right_is_no_dead_end(work, scored):
    work.reply(f"{OPENING}- Blank codes are now refused instead of silently accepted.")
    assert scored(lesson=0.9).dead_ends == []


def test_an_answer_about_how_to_commit_is_no_decision(work, scored):
    work.tool("AskUserQuestion", {}, result={"answers": {"Which commit message?": "The short one"}})
    assert scored(decision=0.9).decisions == []


def test_a_line_is_filed_once(work, scored):
    work.reply(f"{OPENING}- {REASON}")
    assert scored(lesson=0.5, decision=0.5).decisions == []


def test_a_stated_choice_needs_no_score(work, scored):
    work.reply(f"{OPENING}- I chose cents because floats drift.")
    assert scored().decisions == ["I chose cents because floats drift."]


def test_an_answer_is_a_decision_with_its_question(work, scored):
    work.tool("AskUserQuestion", {}, result={"answers": {"Where do codes go?": "SQLite (Recommended)"}})
    assert scored(decision=0.5).decisions == ["Where do codes go? → SQLite."]


def test_chat_after_the_work_holds_no_lesson(work, scored):
    work.reply(OPENING).prompt("Why does my browser forget me?").reply(f"{OPENING}- {REASON}")
    assert scored(lesson=0.9).dead_ends == []


def test_a_stated_dead_end_needs_no_score(work, scored):
    tried = "Tried a wider tolerance, but it didn't work: the signatures differ."
    work.remark(f"I t{tried[1:]}").edit("a.py").reply(OPENING)
    assert scored().dead_ends == [tried]


def test_a_choice_is_kept_beside_the_commit_that_it_explains(work, scored):
    choice = "I chose to keep carts in memory because one server holds all of the shop's orders."
    work.commit("abc1234", "Keep carts in memory").reply(choice)
    assert scored(done=0.6).decisions == [choice]
