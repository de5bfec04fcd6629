"""The SQL has to run on SQLite 3.25, which long-lived Linux releases are close to."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
NEWER = re.compile(
    r"\b(iif|unixepoch|concat|concat_ws|string_agg|octet_length|jsonb\w*)\(|FILTER \(WHERE|NULLS (FIRST|LAST)"
    r"|\b(RETURNING|MATERIALIZED|STRICT|sqlite_schema|trigram|contentless_delete)\b|(RIGHT|FULL) JOIN|->>"
)


def test_no_query_uses_a_later_feature():
    sources = [path for folder in ("vault_core", "features") for path in (ROOT / folder).rglob("*.py")]
    with_sql = {path.name: text for path in sources if "SELECT " in (text := path.read_text())}
    assert "catalog.py" in with_sql
    assert {name: found[0] for name, text in with_sql.items() if (found := NEWER.search(text))} == {}
