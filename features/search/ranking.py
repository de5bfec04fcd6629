"""Scores files for a query. SQLite's BM25 picks candidates, which their best passages then reorder."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from vault_features.search import index as indexes
from vault_features.search import periods, sections, words
from vault_features.search.filters import Filters
from vault_features.search.index import PASSAGE_BITS
from vault_features.search.query import Query, Term, quoted
from vault_features.search.sections import Passage

_CANDIDATES = 40
_PASSAGES_READ, _PASSAGES_OFFERED = 3, 10  # of each candidate, and of each hit
_FOLLOWS = 0.4  # in a conversation, the answer often comes just after the words of the question
_K1, _B = 1.2, 0.75
_PASSAGE_TOKENS = (30, 50)  # a usual length, in a note and in a conversation
_RARE = 100  # a word in fewer files also stands for the longer words that start with it
_PLENTY = 2000  # of matches; with that many, the commonest words no longer bring candidates
_PREFIX_WEIGHT, _PROXIMITY, _NEAR = 0.4, 0.35, 3
_CUED_SECTION, _IN_PERIOD, _EXPLAINS = 1.25, 1.2, 1.15
_EXPLAINING = re.compile(
    r"\b(?:because|since|caus|reason|why|avoid|prevent|otherwise|instead|problem|issue|bug|fix)",
    re.IGNORECASE,
)


@dataclass
class Scored:
    id: int
    score: float  # as a share of what the query could earn, so that vaults compare
    passages: dict[int, float] = field(default_factory=dict)  # how much of the query each has, by its rowid
    coverage: float = 0  # the same for the best of them, with the words that no file has counted too
    is_transcript: bool = False
    tokens: frozenset[str] = frozenset()  # that were looked for


def _counted(index: sqlite3.Connection, terms: list[Term]) -> dict[Term, int]:
    """In how many files each term is, rarest first."""

    def files_with(match: str) -> int:
        return int(index.execute("SELECT count(*) FROM wholes(?)", (match,)).fetchone()[0])

    counts = {term: files_with(term.match) for term in terms}
    for term, exact in list(counts.items()):
        if term.prefix and exact < _RARE:
            wider = Term(f"{quoted(term.prefix)}*", (f"{term.prefix}*",), _PREFIX_WEIGHT)
            if (found := files_with(wider.match)) > exact:
                counts[wider] = found
    return dict(sorted(counts.items(), key=lambda item: item[1]))


def _within(match: str, section: str) -> str:
    return f"({match}) AND {quoted(words.section_token(section))}" if section else match


def _in_periods(query: Query) -> str:
    return " OR ".join(f"date BETWEEN '{first}' AND '{last}'" for first, last in query.periods) or "0"


def _candidates(
    index: sqlite3.Connection, terms: list[Term], query: Query, filters: Filters, most: int
) -> dict[int, tuple[str, int, bool]]:
    """The files that are worth a closer look: the date and length of each, and if it is a transcript."""
    condition, values = filters.condition()
    match = _within(" OR ".join(f"({term.match})" for term in terms), filters.section)
    table, shift = ("passages", PASSAGE_BITS) if filters.section else ("wholes", 0)
    rows = index.execute(
        f"SELECT id, date, length, is_transcript FROM {table}(:match)"
        f" CROSS JOIN files ON id = {table}.rowid >> {shift}"
        f" WHERE {condition}"
        f" ORDER BY bm25({table}) * CASE WHEN {_in_periods(query)} THEN 3 ELSE 1 END,"
        " updated DESC LIMIT :most",
        {**values, "match": match, "most": most * (4 if filters.section else 1)},
    )
    return {row[0]: row[1:] for row in rows}


def most_candidates(limit: int) -> int:
    return max(_CANDIDATES, 3 * limit)


def _shortlist(
    index: sqlite3.Connection, counts: dict[Term, int], query: Query, filters: Filters, limit: int
) -> dict[int, tuple[str, int, bool]]:
    finding = [term for term, count in counts.items() if count and term.finds]
    rarer, matches = [], 0
    for term in finding:
        if matches >= _RARE and matches + counts[term] > _PLENTY and counts[term] > _PLENTY:
            break
        rarer.append(term)
        matches += counts[term]
    most = most_candidates(limit)
    found = _candidates(index, rarer, query, filters, most) if rarer else {}
    if len(found) < most and rarer != finding:
        return _candidates(index, finding, query, filters, most)
    return found


def _nearness(tokens: list[str], pairs: list[tuple[str, str]]) -> float:
    """The share of the query's neighbouring words that are close here too; side by side is best."""
    places: dict[str, list[int]] = {token: [] for pair in pairs for token in pair}
    for place, token in enumerate(tokens):
        if token in places:
            places[token].append(place)
    total = 0.0
    for first, second in pairs:
        gaps = [later - earlier for earlier in places[first] for later in places[second]]
        if 1 in gaps:
            total += 1
        elif any(0 < abs(gap) <= _NEAR for gap in gaps):
            total += 0.6
    return total / len(pairs) if pairs else 0


def _best_passages(
    index: sqlite3.Connection, covered: dict[int, float], query: Query, most: int
) -> list[tuple[float, Passage]]:
    scored = []
    for rowid in sorted(covered, key=lambda rowid: (-covered[rowid], rowid))[:most]:
        row = index.execute(f"SELECT tokens, {indexes.PASSAGE} FROM passages WHERE rowid = ?", (rowid,))
        for joined, *facts in row:
            tokens, passage = joined.split(), Passage(*facts)
            score = covered[rowid] / (0.9 + 0.1 * len(tokens) / _PASSAGE_TOKENS[bool(passage.line)])
            score += _PROXIMITY * _nearness(tokens, query.pairs)
            cue = _CUED_SECTION if passage.section in query.sections else 1
            scored.append((score * sections.weight(passage.section) * cue, passage))
    return scored


def answers(index: sqlite3.Connection, match: Scored, query: Query) -> list[tuple[float, Passage]]:
    """The passages of a file that are worth showing, with their scores."""
    covered = defaultdict(float, match.passages)
    for rowid, worth in match.passages.items() if match.is_transcript else ():
        covered[rowid + 1] += _FOLLOWS * worth
    return [
        (score * (_EXPLAINS if _EXPLAINING.search(passage.text) else 1), passage)
        for score, passage in _best_passages(index, covered, query, _PASSAGES_OFFERED)
        if passage.section not in (sections.TITLE, sections.PROPERTIES)
    ]


def _by_passage(rowids: dict[Term, list[int]], passages: float) -> dict[int, dict[int, float]]:
    """For each file, how much of the query each passage has. A word counts by how few passages have it.

    Rarity among files would not do, as a long conversation has nearly every word somewhere.
    """
    worth = {term: term.weight * math.log(1 + passages / len(own)) for term, own in rowids.items() if own}
    total = sum(worth.values())
    found: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for term in worth:
        for rowid in rowids[term]:
            found[rowid >> PASSAGE_BITS][rowid] += worth[term] / total
    return found


def ranked(index: sqlite3.Connection, query: Query, filters: Filters, limit: int) -> list[Scored]:
    """More than `limit` files, in no order."""
    counts = _counted(index, query.terms)
    candidates = _shortlist(index, counts, query, filters, limit)
    total, mean_lengths = indexes.totals(index)
    # Unlike SQLite's, this rarity stays above zero for a word in most files, as in any small vault.
    worth = {
        term: term.weight * math.log(1 + (max(total - n, 0) + 0.5) / (n + 0.5)) for term, n in counts.items()
    }
    present = [term for term, count in counts.items() if count]
    attainable = sum(worth[term] for term in present) or 1
    whole: dict[int, float] = defaultdict(float)
    covered: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    ids = ",".join(map(str, candidates))
    matching = f"SELECT rowid FROM passages(?) WHERE rowid >> {PASSAGE_BITS} IN ({ids})"
    rowids = {
        term: [rowid for (rowid,) in index.execute(matching, (_within(term.match, filters.section),))]
        for term in (present if candidates else ())
    }
    for term, own in rowids.items():
        share, frequency = worth[term] / attainable, Counter[int]()
        for rowid in own:
            covered[rowid >> PASSAGE_BITS][rowid] += share
            frequency[rowid >> PASSAGE_BITS] += 1
        for file_id, times in frequency.items():
            _, length, is_transcript = candidates[file_id]
            damping = _K1 * (1 - _B + _B * length / mean_lengths[is_transcript])
            whole[file_id] += share * times * (_K1 + 1) / (times + damping)
    # A vault that lacks some of the words must not look as good as one that has them all.
    asked = [term for term in query.terms if term.weight == 1]
    known = (1 + sum(counts[term] > 0 for term in asked)) / (1 + len(asked))
    tokens = frozenset(token for term in present for token in term.tokens)
    found, known_worth = [], attainable / (attainable + sum(worth[t] for t in asked if not counts[t]))
    passage_count = sum(1 + length / _PASSAGE_TOKENS[spoken] for _, length, spoken in candidates.values())
    to_show = _by_passage(rowids, passage_count)
    for file_id, passages in covered.items():
        date, _, is_transcript = candidates[file_id]
        best = max((one[0] for one in _best_passages(index, passages, query, _PASSAGES_READ)), default=0)
        score = (whole[file_id] + best) * (1 + _IN_PERIOD * periods.closeness(date, query.periods)) * known
        coverage = max(passages.values()) * known_worth
        found.append(Scored(file_id, score, to_show[file_id], coverage, is_transcript, tokens))
    return found


def _listing(query: Query, filters: Filters) -> tuple[str, dict[str, object]]:
    """The files that pass the filters and have all of the query's words, or are in its only period."""
    condition, values = filters.condition()
    condition += " AND session NOT LIKE 'lesson %'"
    if query.only_period:
        condition += f" AND ({_in_periods(query)})"
    elif every_word := " AND ".join(f"({term.match})" for term in query.terms if term.weight == 1):
        condition += " AND id IN (SELECT rowid FROM wholes(:words))"
        values["words"] = every_word
    if filters.section:
        condition += f" AND id IN (SELECT rowid >> {PASSAGE_BITS} FROM passages(:section))"
        values["section"] = quoted(words.section_token(filters.section))
    return f"FROM files WHERE {condition}", values


def newest(index: sqlite3.Connection, query: Query, filters: Filters, limit: int) -> list[Scored]:
    listing, values = _listing(query, filters)
    rows = index.execute(f"SELECT id {listing} ORDER BY updated DESC LIMIT {most_candidates(limit)}", values)
    return [Scored(file_id, 1, coverage=1) for (file_id,) in rows]


def full_matches(index: sqlite3.Connection, query: Query, filters: Filters) -> int:
    """Of the sessions and files that match in full, for when there are more than were scored."""
    listing, values = _listing(query, filters)
    counted = index.execute(f"SELECT count(DISTINCT coalesce(nullif(session, ''), id)) {listing}", values)
    return int(counted.fetchone()[0])
