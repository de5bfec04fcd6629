from vault_core.draft import scorer
from vault_core.draft.story import Story
from vault_core.transcript.reading import catch_up


def test_the_weights_fill_every_bucket_of_every_kind():
    assert scorer.WEIGHTS_FILE.stat().st_size == len(scorer.KINDS) * scorer.BUCKETS


def test_the_weights_put_each_kind_of_line_first_under_its_heading(work):
    lines = {
        "done": "Added an expiry date to coupons, so that old codes are refused at checkout.",
        "lesson": "The root cause was that the proxy silently strips cookies, because `Vary` is not set.",
        "next": "The refund form still needs a test, which is deferred until you want it.",
    }
    work.reply("\n\n".join(["Looks good to me.", *lines.values(), "All 12 tests pass."]))
    story = Story(catch_up(work.path), work.cwd)
    scorer.score(story, scorer.shipped_weights())
    best = {kind: max(story.of("reply"), key=lambda line: line.scores[kind]).text for kind in lines}
    assert best == lines
