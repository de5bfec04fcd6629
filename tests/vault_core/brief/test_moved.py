import time

from vault_core.brief import moved
from vault_core.scope import checkout


def test_git_is_asked_once_when_the_new_commits_are_on_top_of_the_notes(machine, shop, monkeypatch):
    asked, git = [], checkout.Checkout.git
    monkeypatch.setattr(
        checkout.Checkout, "git", lambda *args, **options: asked.append(args[1]) or git(*args, **options)
    )
    card = {"branch": "main", "commit": machine.git(shop, "rev-parse", "@"), "files": [], "commits": []}
    card["updated"] = time.time() + 10

    def later(*args):
        dates = {f"GIT_{who}_DATE": f"{int(time.time()) + 100} +0000" for who in ("AUTHOR", "COMMITTER")}
        machine.git(shop, *args, env=dates)

    def since():
        asked.clear()
        here = checkout.find(str(shop))
        return moved.since(card, here, *here.head())

    machine.git(shop, "switch", "-qc", "old")
    machine.commit(shop, "old.py", "From before the note")
    machine.git(shop, "switch", "-q", "main")
    later("commit", "--allow-empty", "-m", "With\ta tab")
    later("commit", "--allow-empty", "-m", "Another")
    assert (since(), asked) == ("2 commits", ["log"])
    later("merge", "old")
    assert (since(), asked) == ("4 commits", ["log", "log"])
