"""English phrases that hint at what a sentence is for. `translations` has them in other languages.

Phrases are separated by commas and matched as whole words, without case. `^` ties one to the start of the
sentence.
"""

PHRASES = {
    # What the user asks for
    "request": """can you, can we, could you, could we, would you, please, i want, i do want, i need,
        i'd like, i would like, we need, we should, we could, let's, lets, help me, the goal, ^add, ^fix,
        ^make, ^build, ^create, ^implement, ^write, ^update, ^remove, ^refactor, ^review, ^check, ^improve,
        ^use, ^delete, ^run, ^test, ^look, ^design, ^plan, ^move, ^change, ^rename, ^migrate, ^debug,
        ^investigate, ^find, ^convert, ^replace, ^set up, ^upgrade, ^port, ^explain, ^turn, ^enable, ^disable,
        ^split, ^extract, ^reduce, ^generate, ^document, ^rewrite, ^speed up, ^clean up, ^analyze, ^audit,
        ^compare, ^configure, ^install, ^resolve, ^simplify, ^optimize, ^switch, ^bump, ^figure out,
        ^research, ^support, ^show, ^handle, ^integrate, ^deploy""",
    "constraint": """^don't, ^do not, ^no don't, please don't, but don't, let's not, ^never, ^always,
        always use, never use, must not, must never, must always, must stay, from now on, ^avoid, stick with,
        stick to, let's go with, let's use, we'll use, ^go with, i prefer, i'd rather, we decided, ^use,
        ^keep, let's keep, i don't want, we don't want, we don't need, should never, no new dependencies,
        we can't use, you should not, you shouldn't, we should not, we shouldn't""",
    "complaint": """doesn't work, does not work, didn't work, did not work, not working, isn't working,
        still fails, still failing, still broken, still doesn't, still not, still getting, still see,
        still get, still happens, still happening, still crashes, still slow, still the same, still there,
        still shows, still seeing, same error, same issue, same problem, same result, nope same, ^same thing,
        no luck, ^no change, no difference, nothing changed, didn't help, didn't fix, made it worse, ^revert,
        ^undo""",
    "correction": "^no, ^nope, ^wait, ^stop, ^actually",
    "small_talk": """what do you think, any idea, any ideas, ^thoughts, your opinion, does that make sense,
        you suggest, you suggested, you recommend, your suggestion, your suggestions, been a while,
        thanks in advance, correct me, to talk about""",
    # What Claude says of the future
    "offer": """want me to, would you like, shall i, should i, do you want, if you want, if you'd like,
        if you like, say the word, happy to, i can also, ^want to, let me know which, let me know whether,
        tell me which, ^your call, it's your call, if you'd like me to""",
    "next": """^next, next step, next steps, next action, next up, ^todo, ^to do, ^remaining, still open,
        still need, still needs, still to, still missing, still pending, remains to, what remains, left to do,
        what's left, not yet, yet to, i haven't, i didn't run, i have not, not pushed, not committed,
        uncommitted, unpushed, you'll need to, you will need to, you need to, you should, you'll want to,
        you may want to, you can now push, ready to push, ready to commit, ready to merge, ready to deploy,
        ready for review, ^ready for, ^ready to, when you're ready, whenever you're ready, ^after merging,
        ^after that, ^once, ^before merging, ^follow up, as a follow up, for a follow up, ^remember to,
        not implemented, untested, needs to be, not tested, i recommend, remaining work, remains open,
        remains unimplemented, must be set, before deploying, before you deploy, ^don't forget,
        you'll have to, nothing is committed, nothing's committed, unverified, separate pr, let me know when,
        let me know once, will need, you might want, ^consider, unresolved, left open, didn't get to,
        worth a follow, worth adding, worth fixing, worth checking, ^one open, hasn't been, haven't been,
        have not been, has not been""",
    "try": "^try, ^please, ^restart, ^refresh, ^reload, ^run, ^just run, ^deploy, ^merge, ^push, ^give it",
    "next_heading": """next, next steps, todo, to do, remaining, still open, open items, open questions,
        follow up, follow ups, what's left, not done, not yet, pending tasks, pending work, outstanding,
        action items, before merging, you need to, you'll need to, didn't do, haven't done, not included,
        not covered""",
    "trial_heading": """to test, test it, try it, test checklist, to verify, testing steps, manual testing,
        test plan""",
    "pleasantry": """anything else, something else, let me know if, feel free, any questions, hope this,
        hope that, sound good, sounds good, look good to you, make sense, what would you like, how can i help,
        are we done, you're right, you're absolutely right, you are right, good catch, ^agreed, fair point,
        good call, good point, good question, great question, i apologize, sorry, thanks, thank you,
        you're welcome, and let me know, as you requested, as you asked""",
    "praise": """production ready, feels, perfectly, beautifully, much cleaner, much better, look good,
        looks good""",
    "narration": """^let me, ^now let me, ^first let me, ^let's, ^now let's, ^i'll, ^now i'll, ^i will,
        ^i need to, ^now i need, ^i'm going to, ^now i, ^i see, ^i can see, ^i have everything, ^i now have,
        ^looking at, ^checking, ^running the, ^starting, let me""",
    "announcement": """here's, here is, here are, as follows, the following, ^summary, a summary,
        ^changes made, ^what changed, ^what i did, see below, above""",
    # Over a list that sells or tours the work, and reports nothing
    "tour_heading": """benefits, advantages, pros, cons, strengths, how it works, how to use, usage, example,
        examples, what you get, why this is better, quality, what's good, files created, files changed,
        files modified, files updated, new files,
        key features, features implemented""",
    # True when it was said, and seldom for long
    "passing": """is running, are running, still running, now running, re running, underway, in progress,
        ^waiting, is waiting, i'm waiting, now waiting, still waiting, still working, awaiting, not yet,
        for now, so far, not pushed, not committed, uncommitted, unpushed, unstaged, staged, stashed,
        ready to, i'll, will, should, currently, still, meanwhile, holding, until, while it""",
    # Reasons
    "choice": """i chose, we chose, chose, decided, ^decision, decision to, opted, went with, going with,
        settled on, in favor of, in favour of, key rule, the rule is, i picked, we'll keep, we'll stick""",
    "contrast": """instead of, rather than, instead, ^kept, i kept, ^left, no need, prefer, takes precedence,
        ^renamed, ^switched, ^pinned, ^replace, ^replaced, i used""",
    "intent": """deliberately, intentionally, is intentional, no code change, no change needed, on purpose,
        by design, ^trade off, ^tradeoff, out of scope, i left, left as is, left alone, left without,
        left unchanged, left untouched, not worth, isn't worth, i didn't add, i didn't touch, i didn't change,
        i did not add, i skipped, ^keeping, ^leaving, stays as is""",
    "advice": """i recommend, i'd recommend, my recommendation, ^recommendation, i'd suggest, my advice,
        i'd go with, i'm proposing, i propose, the best option, the better choice, i suggest, i'd keep,
        i'd stick, i wouldn't, i'd leave, i'd skip""",
    "reason": """because, since, so, to avoid, to keep, to prevent, otherwise, due to, avoiding, which avoids,
        prevents, avoids, to ensure, to eliminate""",
    "benefit": "so you can, so you'll, you can now",
    "cause": """root cause, the issue is, the issue was, the problem is, the problem was, the real issue,
        the bug is, the bug was, the cause, caused by, turns out, turned out, the culprit, real problem""",
    "abandoned": """didn't work, did not work, doesn't work, does not work, won't work, didn't help,
        did not help, didn't fix, no effect, made no difference, makes no difference, dead end, abandoned,
        gave up, ruled out, i tried, we tried, ^tried, first attempt, first tried, initially tried,
        also tried, previous approach, earlier approach, red herring, false lead, isn't the culprit,
        wasn't the culprit, wasn't the cause, is not the cause, wasn't the problem, made it worse,
        made things worse, scrapped""",
    "attempt": """approach, attempt, my earlier, my previous, my first, my initial, my original, my fix,
        my change, initially, originally, at first""",
    "obstacle": """doesn't support, does not support, not supported, unsupported, isn't supported,
        doesn't have, can't, cannot, couldn't, could not, won't, unable to, not possible, not available,
        incompatible, too slow, too broad, fails because, failed because, fails on, fails with, failed with,
        failed to, failed on, rejected, denied, broke, breaks, out of memory, times out, timed out, deadlocks,
        crashes, was wrong, conflicts with""",
    "change_of_course": """instead, switch to, switched to, switching to, different approach,
        another approach, another way, simpler approach, better approach, fall back, falling back, workaround,
        work around, moved to, go back to, going back to, let me use, i'll use, let me switch, i'll switch,
        we need to use""",
    "removal": """removed, remove, reverted, revert, replaced, dropped, deleted, no longer, instead of,
        restore, restored, added back""",
    "decision_heading": """decision, decisions, design choices, rationale, trade offs, tradeoffs, approach,
        design notes""",
    "reversal": """reverted, rolled back, backed out, undid, switched from, switched back, ^restore,
        ^restored, added back, put back, i discarded, went back to, threw away, so i dropped,
        so i switched""",
    "negative": """not, no, don't, doesn't, didn't, isn't, aren't, wasn't, never, fails, failed, failing,
        error, errors, issue, issues, wrong, without, incorrectly""",
    "alternatives": "or, which",
    "addition": "added, created, introduced, implemented",
    "dead_end_heading": """dead end, dead ends, didn't work, did not work, what i tried, failed attempts,
        rejected, ruled out""",
    # How things stand
    "blocked": """^blocked, blocked by, blocked on, is blocked, i'm blocked, blocker, blockers, can't proceed,
        cannot proceed, can't continue, cannot continue, waiting on, flaky, don't have access, no access,
        permission denied, not authenticated, rate limited, still fails, still failing, still broken,
        known issue, known issues, couldn't run, could not run, unable to run, couldn't verify,
        could not verify, not installed""",
    "negated": """no blocker, no blockers, not a blocker, not blocked, no longer, unblocked, none blocking,
        nothing left, nothing else, nothing remaining, no next, no further, no uncommitted, fixed, resolved,
        next time, next to, nothing to do, no action, should see, should now""",
    "green": """tests pass, test passes, all pass, tests passed, now pass, now passes, all passing,
        tests passing, green, checks pass, suite passes, suite pass""",
    "red": "fail, fails, failing, failure, failures, except, but",
    "result": """added, fixed, created, implemented, updated, removed, renamed, replaced, moved, migrated,
        refactored, switched, changed, wrote, built, merged, committed, pushed, deleted, now, is complete,
        completed, done, pass, passes, passed, published, released, deployed, resolved, addressed, is open,
        opened, set up, installed, marked, bumped, cleaned up, finished, rewrote, upgraded, reverted,
        converted, extracted, raised, lowered, increased, reduced, enabled, disabled, dropped, wrapped,
        pinned, configured, simplified, i set, i made""",
    "leaning": """^it, ^it's, ^it'll, ^its, ^this, ^that, ^that's, ^these, ^those, ^they, ^they're, ^so, ^but,
        ^and, ^or, ^then, ^also, ^however, ^otherwise, ^which, ^either, ^neither, ^instead, ^same,
        ^everything else""",
}

# A prompt made of these alone moves the work along and says nothing about it.
ASSENT = """y yes yeah yep yup ok okay k sure fine good great cool nice perfect thanks thank you thx please
    pls go ahead on do it that this them all both so make continue proceed resume keep going try again retry
    lgtm sounds looks right now then and the a let's lets no nope done next commit push merge changes pr open
    create ship get hi hello hey are we finished is what's status git for with up works worked awesome
    excellent work just wait results implement start run in background foreground"""

# Words that open a sentence and carry nothing.
INTERJECTIONS = """perfect, excellent, great, good, done, all done, all set, all good, fixed, ok, okay,
    alright, right, yes, yep, yeah, sure, absolutely, exactly, got it, understood, awesome, nice, ah, ah yes,
    aha, hmm, wait, actually, interesting, success, you're right, you're absolutely right, good catch,
    good point, good news, great news, now, so, also, oh, and, found it, hi, hey, hello, quick q,
    quick question, one thing to note, note, heads up"""

STOP_WORDS = """the and for with that this from into are was were has have had not but you your our its it's
    can will now all any also just then than them they there here what when which would should could been
    being does did let's want need use using used make made out off one two per via how why get got i've i'll
    please both done task tasks complete completed everything changes successfully implementation requested
    finished we're good fully approach"""

# Talk of work in general. A line needs other words than these to say what the work was.
VAGUE = """address addressed apply applied fix fixed issue problem finding feedback comment review reviewer
    critical blocking minor nit new three four five remaining resolved update updated added created
    implemented change changed code work working expected ready clean efficient setup set test pass lint
    typecheck build check green suite commit committed push pushed proceed ahead continue start tackle
    implement next help offered else thing look debug correctly properly documentation file feature branch
    pending"""
