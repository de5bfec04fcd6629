"""What we cannot store as git would is left out, with the reason, while the rest goes."""

import base64

import pytest

from vault_core.notes import full_transcripts

FIRST, NOTE, PAGE = "chats/shop/first.md", "chats/shop/note.md", "projects/shop.md"


def use_filter(member, attributes, **commands):
    member.write(".git/info/attributes", attributes)
    for name, command in commands.items():
        member.git(f"config filter.crypt.{name}", command)


@pytest.mark.parametrize(
    ("attributes", "clean"),
    [("[attr]secret filter=crypt\nnote.md secret\n", "base64"), ("note.md filter=crypt\n", "cat | base64")],
)
def test_a_filter_set_by_a_macro_or_written_as_a_pipeline_is_applied(team, ada, attributes, clean):
    use_filter(ada, attributes, clean=clean, smudge="base64 -d")
    ada.share(NOTE, "PLAIN")
    assert base64.b64decode(team.git("show", f"main:{NOTE}")) == b"PLAIN" and not team.holds("PLAIN")
    assert (ada.files(), ada.status()) == ({FIRST: "first\n", NOTE: "PLAIN"}, [])


@pytest.mark.parametrize(
    "commands", [{"clean": "false"}, {"clean": "no-such-program"}, {"process": "false"}, {}]
)
def test_a_filter_that_cannot_be_run_holds_its_file_back(team, ada, commands):
    use_filter(ada, "note.md filter=crypt\n", **commands)
    ada.save(NOTE, "PLAIN")
    outcome = ada.share(PAGE, "page")
    assert outcome.done and outcome.published == [PAGE] and "filter" in outcome.refused[NOTE][0]
    assert not team.holds("PLAIN") and not ada.holds("PLAIN")


@pytest.mark.parametrize("is_set_up", [True, False])
def test_a_filter_that_comes_in_with_the_same_fetch_is_not_skipped(team, ada, bob, is_set_up):
    bob.share(".gitattributes", "note.md filter=crypt\n")
    if is_set_up:
        use_filter(ada, "", clean="base64", smudge="base64 -d")
    ada.save(NOTE, "PLAIN")
    assert not ada.sync().done
    assert ada.sync().published == ([NOTE] if is_set_up else [])
    assert not team.holds("PLAIN") and "PLAIN" in ada.files().values()


def test_conflict_markers_are_refused_but_a_heading_is_not(ada):
    ada.save(NOTE, "<<<<<<< HEAD\r\none\r\n=======\r\ntwo\r\n>>>>>>> stash\r\n")
    outcome = ada.share(PAGE, "Heading\n=======\n>>>>>>> quoted\n")
    assert outcome.published == [PAGE] and "markers" in outcome.refused[NOTE][0]
    assert "chats/shop/unpublished/note.md" in outcome.refused[NOTE][0]


def test_markers_quoted_in_a_transcript_that_we_wrote_are_only_text(ada):
    quoted = "```\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> stash\n```\n"
    transcript = full_transcripts.join("", {"type": "chat"}, quoted)
    assert ada.share(NOTE, transcript).published == [NOTE]
    assert "markers" in ada.share(NOTE, transcript + quoted.strip("`\n")).refused[NOTE][0]


def test_an_unmerged_file_is_refused_and_stays_unmerged(me):
    me.commit(NOTE, "base")
    me.write(NOTE, "stashed")
    me.git("stash -q")
    me.commit(NOTE, "committed")
    me.git("stash pop", check=False)
    assert "unmerged" in me.commit(NOTE, "half resolved").refused[NOTE][0]
    assert me.status() == [f"UU {NOTE}"]


def test_a_file_that_no_checkout_would_write_is_not_published(ada, monkeypatch):
    monkeypatch.setattr("vault_core.sync.fast_forward.MAX_FILE_BYTES", 3)
    assert "larger" in ada.share(NOTE, "long").refused[NOTE][0]
    assert "long" in ada.files().values()
