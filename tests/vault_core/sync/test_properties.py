import random

import pytest

from vault_core.sync import history
from vault_core.sync.clone import opened
from vault_core.sync.commit import unpublished, withdraw


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_saves_withdrawals_and_syncs_converges_without_loss_or_leak(team, seed):
    chance = random.Random(seed)
    members = [team.join(name) for name in ("ada", "bob", "cat")]
    waiting = {member: {} for member in members}
    published, withdrawn = [], []
    for step in range(40):
        member, path = chance.choice(members), f"chats/{chance.choice(['a', 'b/c', 'b/d'])}.md"
        action = chance.choice(["save", "save", "save", "withdraw", "sync", "sync", "fetch"])
        if action == "save":
            member.save(path, text := f"<text {step}>")
            waiting[member][path] = text
        elif action == "withdraw":
            if (content := withdraw(member.vault, path, local_only=False)) is not None:
                member.write(path, content.decode())
            member.git("clean -qfd")
            withdrawn += filter(None, [waiting[member].pop(path, None)])
        else:
            assert not member.sync(publish=action == "sync").problem
            if action == "sync":
                published += waiting[member].values()
                waiting[member].clear()
    for member in members * 2:
        assert not member.sync().problem
        published += waiting[member].values()

    everything = team.git("log -p main")
    assert published and all(text in everything for text in published)
    assert not any(map(team.holds, withdrawn))
    for member in members:
        assert (member.files(), member.status(), unpublished(member.vault)) == (members[0].files(), [], [])


def test_ancestry_agrees_with_git_whatever_the_dates(ada):
    chance = random.Random(1)
    stream, parents = "", {}
    for number in range(1, 41):
        earlier = range(max(1, number - 6), number)
        parents[number] = chance.sample(earlier, min(len(earlier), chance.choice([0, 1, 1, 1, 1, 1, 2, 2])))
        stream += f"commit refs/heads/n{number:02}\nmark :{number}\n"
        stream += f"committer A <a@example.com> {chance.randrange(10**9)} +0000\ndata 0\n"
        stream += "".join(
            f"{word} :{mark}\n" for word, mark in zip(("from", "merge"), parents[number], strict=False)
        )
    ada.git("fast-import --quiet", stdin=stream)
    ids = ada.git("for-each-ref --format=%(objectname) refs/heads/n*").split()
    reach = {id: set(ada.git("rev-list", id).split()) for id in ids}
    with opened(ada.vault) as clone:
        for mine in ids:
            for theirs in ids:
                shared = reach[mine] & reach[theirs]
                newest = {id for id in shared if not any(id in reach[other] for other in shared - {id})}
                found = history.ahead(clone, mine, theirs)
                assert set(found.commits) == reach[mine] - shared
                assert found.base in (newest or {None})
