"""Phrases that hint at what a sentence is for. Position and layout do that in any language.

Phrases are separated by commas and matched as whole words, without case. `^` ties one to the start of the
sentence. Chinese, Japanese and Korean ones match anywhere.
"""

PHRASES = {
    # What the user asks for
    "request": """can you, can we, could you, could we, would you, please, i want, i do want, i need,
        i'd like, i would like, we need, we should, let's, lets, help me, the goal, ^add, ^fix, ^make,
        ^build, ^create, ^implement, ^write, ^update, ^remove, ^refactor, ^review, ^check, ^improve, ^use,
        ^delete, ^run, ^test, ^look, ^design, ^plan, ^move, ^change, ^rename, ^migrate, ^debug,
        ^investigate, ^find, ^convert, ^replace, ^set up, ^upgrade, ^port, quiero, necesito, por favor,
        preciso, quero, je veux, peux tu, bitte, ich möchte, kannst du, нужно, пожалуйста, して, したい,
        ください, 请, 帮我, 我想, 需要, 해줘, 주세요, ^explain""",
    "constraint": """^don't use, ^do not use, ^don't add, ^do not add, ^don't change, ^do not change,
        ^don't touch, ^do not touch, ^never, ^always, always use, never use, must not, must never,
        must always, must stay, from now on, ^avoid, stick with, stick to, let's go with, let's use,
        we'll use, ^go with, i prefer, i'd rather, we decided, ^use, ^keep, no uses, não use,
        n'utilise pas, niemals, не используй, 使わない, 必ず, やめて, 禁止, 不要用, 不要使用, 必须,
        사용하지""",
    "complaint": """doesn't work, does not work, didn't work, did not work, not working, isn't working,
        still fails, still failing, still broken, still doesn't, still not, still getting, still see,
        same error, didn't help, didn't fix, made it worse, ^revert, ^undo, no funciona, sigue fallando,
        não funciona, ne marche pas, ne fonctionne pas, funktioniert nicht, не работает, 動かない,
        直ってない, 直っていない, うまくいかない, 还是不行, 不起作用, 还是报错, 안 돼, 안돼""",
    # What Claude says of the future
    "offer": """want me to, would you like, shall i, should i, do you want, if you want, if you'd like,
        if you like, say the word, happy to, i can also, ^want to, let me know which, let me know whether,
        tell me which, ^your call, it's your call, if you'd like me to, quieres que, quer que, veux tu que,
        voulez vous que, soll ich, хотите, ますか, ましょうか, 要不要, 是否需要, 需要我, 할까요,
        드릴까요""",
    "next": """^next, next step, next steps, next action, next up, ^todo, ^to do, ^remaining, still open,
        still need, still needs, still to, still missing, still pending, remains to, what remains,
        left to do, what's left, not yet, yet to, i haven't, i didn't run, i have not, not pushed,
        not committed, uncommitted, unpushed, you'll need to, you will need to, you need to, you should,
        you'll want to, you may want to, you can now push, ready to push, ready to commit, ready to merge,
        ready to deploy, ready for review, ^ready for, ^ready to, when you're ready, whenever you're ready,
        ^after merging, ^after that, ^once, ^before merging, ^follow up, as a follow up, for a follow up,
        ^remember to, ^try, ^please, ^restart, not implemented, untested, needs to be, not tested,
        i recommend, siguiente paso, próximo paso, próximos pasos, pendiente, falta, próximo passo,
        próximos passos, pendente, prochaine étape, prochaines étapes, il reste, reste à, nächster schritt,
        nächste schritte, als nächstes, noch offen, следующий шаг, осталось, 次のステップ, 次は, 次に,
        残り, 残タスク, 未対応, 未実装, 今後, てください, 下一步, 接下来, 待办, 还需要, 尚未, 后续,
        다음 단계, 남은, 아직, remaining work, remains open, remains unimplemented, hay que, queda por,
        il faut, muss noch, müssen noch, sollte noch, нужно, 前需要, 需要手动, 必要があり""",
    "next_heading": """next, next steps, todo, to do, remaining, still open, open items, open questions,
        follow up, follow ups, what's left, not done, not yet, pending, outstanding, action items, to test,
        test checklist, to verify, before merging, you need to, you'll need to, próximos, siguientes,
        pendiente, pendientes, prochaines, à faire, nächste, offen, дальше, осталось, 次の, 残, 今後,
        下一步, 待办, 后续, 다음, 남은""",
    "pleasantry": """anything else, something else, let me know if, feel free, any questions, hope this,
        hope that, sound good, sounds good, look good to you, make sense, what would you like,
        how can i help, are we done, you're right, you're absolutely right, you are right, good catch,
        good point, good question, great question, i apologize, sorry, thanks, thank you, you're welcome,
        algo más, autre chose, 他に, お気軽に, があれば, 还有什么, 还有其他, 随时""",
    "narration": """^let me, ^now let me, ^first let me, ^let's, ^now let's, ^i'll, ^now i'll, ^i will,
        ^i need to, ^now i need, ^i'm going to, ^now i, ^i see, ^i can see, ^i have everything,
        ^i now have, ^looking at, ^checking, ^running the, ^starting, let me, ^voy a, ^vou, ^je vais,
        ^lass mich, 確認します, 見てみ, 让我, 我来""",
    "announcement": """here's, here is, here are, as follows, the following, ^summary, a summary,
        ^changes made, ^what changed, ^what i did, see below, above, aquí, voici, hier ist, 以下, まとめ,
        如下, 다음과""",
    # True when it was said, and seldom for long
    "passing": """is running, are running, still running, now running, re running, underway, in progress,
        ^waiting, is waiting, i'm waiting, now waiting, still waiting, still working, awaiting, not yet,
        for now, so far, not pushed, not committed, uncommitted, unpushed, unstaged, staged, stashed,
        ready to, i'll, will, should, currently, still, meanwhile, holding, until, while it, 実行中, 待ち,
        正在, 等待""",
    # Reasons
    "choice": """i chose, we chose, chose, decided, ^decision, opted, went with, going with, settled on,
        in favor of, in favour of, key rule, the rule is, elegí, decidí, decidimos, opté, optei, escolhi,
        j'ai choisi, entschieden, выбрал, решил, 採用, ことにし, 方針, 見送, あえて, 选择了, 决定, 采用,
        결정, 선택했""",
    "contrast": """instead of, rather than, instead, ^kept, i kept, ^left, i left, left as is, left alone,
        left without, left unchanged, not worth, no need, prefer, takes precedence, ^renamed, ^switched,
        ^pinned, ^chose, ^replace, ^replaced, en lugar de, en vez de, em vez de, au lieu de, plutôt que,
        statt, anstatt, вместо, ではなく, 代わりに, に変更, 而不是, 改为, 改用, 대신""",
    "advice": """i recommend, i'd recommend, my recommendation, ^recommendation, i'd suggest, my advice,
        i'd go with, i'm proposing, i propose, the best option, the better choice, i suggest, i'd keep,
        i'd stick, i wouldn't, おすすめ, 推奨, 建议, 추천""",
    "reason": """because, since, so, to avoid, to keep, to prevent, otherwise, due to, avoiding,
        which avoids, prevents, avoids, to ensure, to eliminate, porque, ya que, pois, parce que, car,
        weil, damit, потому что, так как, чтобы, ため, ので, 因为, 由于, 以免, 때문""",
    "cause": """root cause, the issue is, the issue was, the problem is, the problem was, the real issue,
        the bug is, the bug was, the cause, caused by, turns out, turned out, la causa, ursache, причина,
        原因, 원인""",
    "abandoned": """didn't work, did not work, doesn't work, does not work, won't work, didn't help,
        did not help, didn't fix, no effect, made no difference, dead end, abandoned, gave up, ruled out,
        i tried, we tried, ^tried, first attempt, first tried, previous approach, earlier approach,
        red herring, false lead, no funcionó, no funciona, probé, intenté, não funcionou, tentei,
        n'a pas marché, n'a pas fonctionné, j'ai essayé, nicht funktioniert, verworfen, не сработал,
        не сработало, не помогло, откатил, うまくいかな, うまくいきません, 動きません, 断念, 試しましたが,
        試したが, 不行, 行不通, 放弃, 尝试了, 실패했""",
    "obstacle": """doesn't support, does not support, not supported, unsupported, isn't supported,
        doesn't have, can't, cannot, couldn't, could not, won't, unable to, not possible, not available,
        incompatible, too slow, too broad, fails because, failed because, fails on, fails with,
        failed with, failed to, failed on, rejected, denied, broke, breaks, できない, できません, 失敗,
        不支持, 无法, 失败""",
    "change_of_course": """instead, switch to, switched to, switching to, different approach,
        another approach, another way, simpler approach, better approach, fall back, workaround,
        work around, 代わりに, 改用, 换成""",
    "removal": """removed, remove, reverted, revert, replaced, dropped, deleted, no longer, instead of,
        restore, restored, added back, 削除, 元に戻, 删除, 移除""",
    "intent": """deliberately, intentionally, is intentional, no code change, no change needed, on purpose,
        by design, ^trade off, ^tradeoff, out of scope, a propósito, absichtlich, bewusst, 意図的, 故意,
        有意""",
    "decision_heading": """decision, decisions, design choices, rationale, trade offs, tradeoffs, approach,
        decisiones, decisões, décisions, entscheidungen, решения, 方針, 判断, 決定, 决策, 결정""",
    "reversal": """reverted, rolled back, backed out, undid, switched from, switched back, ^restore,
        ^restored, added back, put back, revertí, 元に戻, 回滚, 되돌""",
    "negative": """not, no, don't, doesn't, didn't, isn't, aren't, wasn't, never, fails, failed, failing,
        error, errors, issue, issues, wrong, without, nicht, pas, não, не, ない, ません, 不, 没""",
    "alternatives": """or, which, ou, oder, или, どちら, どれ, それとも, 还是, 哪个, 아니면""",
    "addition": """added, created, introduced, implemented, 追加, 導入, 添加, 新增""",
    "dead_end_heading": """dead end, dead ends, didn't work, did not work, what i tried, failed attempts,
        rejected, ruled out, 試したこと, 失败的尝试""",
    # How things stand
    "blocked": """^blocked, blocked by, blocked on, is blocked, i'm blocked, blocker, blockers,
        can't proceed, cannot proceed, can't continue, cannot continue, waiting on, flaky,
        don't have access, no access, permission denied, not authenticated, rate limited, still fails,
        still failing, still broken, known issue, known issues, bloqueado, bloqué, blockiert, ブロッカー,
        権限がな, 阻塞, 没有权限, couldn't run, could not run, unable to run, couldn't verify,
        could not verify, not installed""",
    "negated": """no blocker, no blockers, not a blocker, not blocked, no longer, unblocked, none blocking,
        nothing left, nothing else, nothing remaining, no next, no further, no uncommitted, fixed,
        resolved, next time, next to, nothing to do, no action""",
    "green": """tests pass, test passes, all pass, tests passed, now pass, now passes, all passing,
        tests passing, green, checks pass, suite passes""",
    "red": """fail, fails, failing, failure, failures, except, but""",
    "result": """added, fixed, created, implemented, updated, removed, renamed, replaced, moved, migrated,
        refactored, switched, changed, wrote, built, merged, committed, pushed, deleted, now, is complete,
        completed, done, pass, passes, passed, published, released, deployed, resolved, addressed, is open,
        opened, set up, installed, marked, bumped, cleaned up, finished, rewrote, upgraded, reverted,
        converted, extracted, しました, 完了, 追加, 修正, 已, 完成, 했습니다, 완료""",
    "leaning": """^it, ^it's, ^it'll, ^its, ^this, ^that, ^that's, ^these, ^those, ^they, ^they're, ^so,
        ^but, ^and, ^or, ^then, ^also, ^however, ^otherwise, ^which, ^either, ^neither, ^instead, ^same,
        これ, それ""",
}

# A prompt made of these alone moves the work along and says nothing about it.
ASSENT = """y yes yeah yep yup ok okay k sure fine good great cool nice perfect thanks thank you thx please
    pls go ahead on do it that this them all both so make continue proceed resume keep going try again
    retry lgtm sounds looks right now then and the a let's lets no nope done next commit push merge changes
    pr open create ship get hi hello hey are we finished is what's status git for with up sí si vale dale
    gracias adelante continúa sim pode obrigado oui merci vas ja danke weiter bitte да давай спасибо
    продолжай"""
ASSENT_UNSPACED = """はい うん お願いします お願い おねがい 続けて 進めて ありがとう コミット プッシュ して
    ください 下さい それで 好的 好 是的 可以 继续 谢谢 提交 吧 네 응 계속 진행 해줘 커밋"""

# Words that open a reply and carry nothing.
INTERJECTIONS = """perfect, excellent, great, good, done, all done, all set, all good, fixed, ok, okay,
    alright, right, yes, yep, yeah, sure, absolutely, exactly, got it, understood, awesome, nice, ah,
    ah yes, aha, hmm, wait, actually, interesting, success, you're right, you're absolutely right,
    good catch, good point, good news, great news, now, so, also, oh, and, listo, perfecto, hecho, pronto,
    perfeito, parfait, voilà, fertig, perfekt, erledigt, готово, отлично, 完了, 完了です, 完了しました,
    了解です, なるほど, はい, 完璧です, 好的, 完成, 完美, 搞定, 완료"""

STOP_WORDS = """the and for with that this from into are was were has have had not but you your our its
    it's can will now all any also just then than them they there here what when which would should could
    been being does did let's want need use using used make made out off one two per via how why get got
    i've i'll please both done task tasks complete completed everything changes successfully implementation
    requested finished we're good fully"""
