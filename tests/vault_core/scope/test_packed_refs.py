import tracemalloc

import pytest

from vault_core.scope import checkout


@pytest.fixture
def refs(machine, shop):
    """Branches and annotated tags, packed by git, and the id that git gives for each."""
    machine.git(shop, "tag", "-a", "v1", "-m", "One")
    commit, tag = machine.git(shop, "rev-parse", "HEAD", "v1").split()
    made = {f"refs/heads/{name}{n}": commit for name in ("fix-", "fix/", "é") for n in range(150)}
    made |= {f"refs/tags/t{n}": tag for n in range(150)}
    machine.git(shop, "update-ref", "--stdin", stdin="".join(f"create {r} {id}\n" for r, id in made.items()))
    machine.git(shop, "pack-refs", "--all")
    return made


def test_every_packed_ref_is_found_and_no_other(shop, refs):
    repository = checkout.find(str(shop))
    assert {ref: repository.commit_of(ref) for ref in refs} == refs
    assert [repository.commit_of(ref) for ref in ("refs/a", "refs/heads/fix", "refs/z")] == ["", "", ""]


def test_a_file_that_is_not_sorted_is_read_whole(shop):
    (shop / ".git/packed-refs").write_text(f"{'a' * 40} refs/heads/z\r\n{'b' * 40} refs/heads/b\r\n")
    assert checkout.find(str(shop)).commit_of("refs/heads/b") == "b" * 40


def test_a_large_file_is_not_read_into_memory(shop):
    rows = "".join(f"{n:040} refs/heads/{n:06}\n" for n in range(50_000))
    (shop / ".git/packed-refs").write_text(f"# pack-refs with: peeled sorted \n{rows}")
    tracemalloc.start()
    commit = checkout.find(str(shop)).commit_of("refs/heads/049000")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert commit == f"{49_000:040}"
    assert peak < len(rows) / 5
