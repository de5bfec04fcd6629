"""Who wrote a note. Two people may share a name, so they are told apart by their git address."""

import hashlib
from typing import NamedTuple


class Author(NamedTuple):
    name: str
    id: str  # empty in notes of the first release, and in notes by hand


NOBODY = Author("", "")


def author(name: str, address: str) -> Author:
    """The id stands for the address, which shared notes do not show."""
    address = address.strip().lower()
    return Author(name, address and hashlib.sha256(address.encode(errors="replace")).hexdigest()[:12])


def is_same(a: Author, b: Author) -> bool:
    if a.id and b.id:
        return a.id == b.id
    return a.name.casefold() == b.name.casefold()


def is_own(writer: Author, me: Author | None) -> bool:
    """`me` is None in a private vault, where every note is the user's. So is one that names nobody."""
    return me is None or writer == NOBODY or is_same(writer, me)
