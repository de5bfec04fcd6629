import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vault_core.notes import full_transcripts, markdown
from vault_features.importing import linking
from vault_features.importing import rendering as imported
from vault_features.importing.rendering import Passage

PIECES = [
    *("\n", "\n\n", "\r", " ", "    ", "\t", "`", "```", "~~~", "\\", "|", "**", "- ", "1. ", "> ", "a", "!"),
    *("---", "===", "|-|-|", ":- | :-", "## User", "<img src=x>", "![a](//x.example/a)", "[a]: //x", "[a]"),
]


def reply(text):
    return imported.render("Title", [Passage("claude", text)]).partition("## Claude\n\n")[2].rstrip("\n")


@pytest.mark.parametrize(
    "text",
    [
        "1. **First** use `a<b>`\n   - then this",
        "```python\n# a comment\nprint('<b>[[x]]')\n```",
        "| a | b |\n|---|:-:|\n| 1 | `2` |",
    ],
)
def test_lists_bold_code_and_tables_stay_readable(text):
    assert reply(text).split() == text.split()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("## User", "**User**"),
        ("- #urgent ![[Salary]] %%x%%", r"- \#urgent !\[\[Salary]] \%%x\%%"),
        ("```dataviewjs\nrun()", "```\nrun()\n```"),
        ("~~~\n```\n~~~", "````\n```\n````"),
    ],
)
def test_text_does_not_become_markup(text, written):
    assert reply(text) == written


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=20, max_size=20))
def test_no_text_gives_html_an_image_a_link_or_a_heading_or_hides_one_of_ours(texts):
    for text in texts:
        passages = [Passage("user", text), Passage("tool", text, tool="Bash"), Passage("user", "End")]
        html = MarkdownIt().enable("table").render(imported.render("Title", passages))
        assert not any(tag in html for tag in ("<img", "<a ")), text
        assert (html.count("<h1>"), html.count("<h2>")) == (1, 3), text


def test_an_edit_shows_but_an_editors_white_space_does_not():
    text = full_transcripts.join("", {"title": "a: b"}, "# Title\n\nIt works.\n")
    assert full_transcripts.is_untouched(text.replace("works.\n", "works.  \n\n"))
    assert not full_transcripts.is_untouched(text.replace("works", "fails"))


def test_only_the_first_mention_in_prose_is_linked():
    before = (
        "# Redis\n`redis` src/redis redis.py predis https://x.example/?redis\n```\nredis\n```\n| a | redis\n"
    )
    body = f"{before}Use redis, as Redis is quick. An API. 缓存设计很好。\n"
    linked = linking.link(body, ["Redis", "API", "缓存设计", "Absent"])
    assert linked == f"{before}Use [[Redis|redis]], as Redis is quick. An API. [[缓存设计]]很好。\n"
    assert markdown.without_links(linked) == body


def test_a_tag_needs_two_mentions_outside_paths():
    assert linking.tags("Docker builds the Dockerfile for Rust in /srv/rust/rust.") == ["docker"]
