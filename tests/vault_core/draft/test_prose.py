import pytest

from vault_core.draft import cues, prose


def texts(markdown):
    return [sentence.text for sentence in prose.sentences(markdown) if not sentence.is_folded]


@pytest.mark.parametrize(
    ("markdown", "sentences"),
    [
        ("See `a. b` in v1.2, e.g. here. Then stop.", ["See `a. b` in v1.2, e.g. here.", "Then stop."]),
        ("直しました。テストも通ります。", ["直しました。", "テストも通ります。"]),
        ("Great! Now, the *real* fix uses `**kwargs`.", ["The real fix uses `**kwargs`."]),
        ("It has two modes:\n- fast\n- safe", ["It has two modes: fast; safe"]),
        ("Start it with:\n```sh\nmake run\n```", ["Start it with: `make run`"]),
        ("Added a parser with:\n- " + "long item " * 30, ["Added a parser", ("long item " * 30).strip()]),
        ("It has two modes:\n- Fast. Risky\n- Safe", ["It has two modes", "Fast.", "Risky", "Safe"]),
        ("> quoted\n---\n├── tree", []),
    ],
)
def test_markdown_becomes_whole_sentences(markdown, sentences):
    assert texts(markdown) == sentences


def test_a_long_sentence_sheds_clauses_and_stays_a_sentence():
    assert (
        prose.fit("The importer skips blank rows, which used to crash it on Mondays", 40)
        == "The importer skips blank rows."
    )
    assert (
        prose.fit("The importer (written last year by the data team) is fast", 30) == "The importer is fast"
    )


def test_a_wrapped_line_may_start_with_a_comparison():
    [sentence] = prose.sentences("Warn when the total is\n> 100 euros.", wrapped=True)
    assert sentence.text == "Warn when the total is > 100 euros."


def test_a_name_from_code_keeps_its_case():
    assert [prose.capitalised(text) for text in ("total() rounds", "totals round")] == [
        "total() rounds",
        "Totals round",
    ]


def test_cues_are_whole_words_outside_code():
    assert "choice" in cues.of("We chose it")
    assert "choice" not in cues.of("The `chose` flag is unchosen")


@pytest.mark.parametrize(
    "prompt", ["yes", "OK, go ahead!", "2", "commit and push", "はい、お願いします", "继续"]
)
def test_assent_is_no_request(prompt):
    assert cues.is_assent(prompt)
    assert not cues.is_assent(f"{prompt} tokenizer")
