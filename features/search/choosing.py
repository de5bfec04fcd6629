"""Which of the hits' passages to show, when there is room for only some."""

from collections.abc import Callable

from vault_features.search.hits import Hit
from vault_features.search.sections import Passage

_SESSION = 0.25  # how much a passage gains from being in a session that matches well
_WORTH_SHOWING = 0.3  # of the score of its hit's best passage
_REPEAT = 0.6  # a passage with more of its words in one that is shown says nothing new
_WELL = 0.3  # the share of a query's weight that some passage must hold


def is_weak(hits: list[Hit]) -> bool:
    return all(match.coverage < _WELL for hit in hits for match in hit.matches)


def within(room: int, hits: list[Hit], size: Callable[[Hit, list[Passage]], int]) -> dict[int, list[Passage]]:
    """By the number of each hit that fits. The answer is often in the best session's second passage."""
    offers = [
        (score + _SESSION * hit.score, number, passage)
        for number, hit in enumerate(hits)
        for score, passage in hit.passages
        if score >= _WORTH_SHOWING * hit.passages[0][0]
    ]
    chosen: dict[int, list[Passage]] = {0: []}
    sizes = {0: size(hits[0], [])}

    def take(number: int, passages: list[Passage]) -> bool:
        new_size = size(hits[number], passages)
        if sum(sizes.values()) - sizes.get(number, 0) + new_size > room:
            return False
        chosen[number], sizes[number] = sorted(passages, key=lambda passage: passage.line), new_size
        return True

    said: list[tuple[int, set[str]]] = []
    for _, number, passage in sorted(offers, key=lambda offer: -offer[0]):
        if said and len(passage.text) > room - sum(sizes.values()):
            continue
        words = set(passage.text.lower().split())
        # A note may say what another has said. Conversations repeat whole plans.
        others = (other for whose, other in said if whose == number or passage.line)
        is_repeat = any(len(words & other) > _REPEAT * len(words) for other in others)
        if not is_repeat and take(number, [*chosen.get(number, []), passage]):
            said.append((number, words))
    for number in range(len(hits)):
        if number not in chosen:
            take(number, [])
    return chosen
