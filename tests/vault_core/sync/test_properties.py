import random

import pytest

from vault_core.sync import unpublished
from vault_core.sync.run import Batch


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_saves_withdrawals_and_syncs_converges_without_loss_or_leak(team, seed):
    chance = random.Random(seed)
    members = [team.join(name) for name in ("ada", "bob", "cat")]
    waiting = {member: {} for member in members}
    published, withdrawn = [], []
    for step in range(40):
        member, path = chance.choice(members), f"chats/{chance.choice(['a/b', 'a/c/d', 'e/f'])}.md"
        action = chance.choice(["save", "save", "save", "withdraw", "sync", "sync", "fetch"])
        if action == "save":
            member.save(path, text := f"<text {step}>")
            waiting[member][path] = text
        elif action == "withdraw":
            unpublished.remove(member.vault, path)
            member.to_do.discard(path)
            member.git("clean -qfdx")
            withdrawn += filter(None, [waiting[member].pop(path, None)])
        else:
            assert not member.sync(None if action == "sync" else Batch(member.vault, {})).problem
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
        assert (member.files(), member.status(), member.to_do) == (members[0].files(), [], set())
