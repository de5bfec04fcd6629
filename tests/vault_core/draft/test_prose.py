import pytest

from vault_core.draft import prose, wording


def texts(markdown, **options):
    return [sentence.text for sentence in prose.sentences(markdown, **options)]


def test_code_tables_quotes_and_pastes_are_not_prose():
    markdown = "✅ See **[cart.py](cart.py:3)**.\n| a | b |\n```\nx = 1\n```\n> Quoted.\n"
    assert texts(markdown + '<pasted_content id="1">\nnoise\n</pasted_content>') == ["See cart.py."]


def test_the_box_of_an_output_style_is_not_prose():
    box = "`★ Insight ─────────`\n- Floats drift.\n`─────────────────`"
    assert texts(f"Before.\n\n{box}\n\nAfter.") == ["Before.", "After."]


@pytest.mark.parametrize(
    "sentence",
    ["Run `a. b` now.", "Use a map, e.g. a dict.", 'It asks "Why? What next?" twice.', "It is (so. far) ok."],
)
def test_a_stop_inside_a_sentence_does_not_end_it(sentence):
    assert texts(f"{sentence} Then more.") == [sentence, "Then more."]


def test_wrapped_lines_are_joined():
    assert texts("Totals drifted on\nLarge carts.", wrapped=True) == ["Totals drifted on Large carts."]


def test_a_lead_in_takes_in_its_command_or_short_list():
    assert texts("Run this:\n```sh\nmake db\n```")[0] == "Run this: `make db`"
    assert texts("Removed:\n- the cache\n- its tests")[0] == "Removed: the cache; its tests"


def test_an_item_knows_what_it_stands_under():
    found = prose.sentences("## Fix\nOne.\n\nOpen:\n- Two\n\nThree.")
    assert [sentence.heading for sentence in found] == ["", "Fix", "Fix", "Open:", "Fix"]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("fix(cache): drop old entries", "Drop old entries (cache)"),
        ("fix(cache): empty the cache", "Empty the cache"),
        ("docs: add refunds", "Add refunds (docs)"),
    ],
)
def test_a_subject_keeps_the_area_that_it_needs(subject, text):
    assert prose.without_commit_type(subject) == text


def test_a_sentence_that_points_back_comes_with_its_context_or_not_at_all():
    found = prose.sentences("The proxy strips every cookie. This breaks logins.\n\nThat is bad.")
    assert [wording.standing_alone(sentence) for sentence in found[1:]] == [
        "The proxy strips every cookie. This breaks logins.",
        "",
    ]


def test_a_report_loses_its_cheer():
    sentence = prose.sentences("Perfect, I've successfully added coupons.")[0]
    assert wording.standing_alone(sentence) == "added coupons."


@pytest.mark.parametrize("text", ["Moved the audit (it is now", "Renamed `total", "word " * 80])
def test_a_text_that_was_cut_or_would_be_is_not_quoted(text):
    assert not wording.is_quotable(text)
