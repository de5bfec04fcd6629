"""The question whether to use polish, and the user's answer."""

import textwrap

from vault_features import config
from vault_features.config import Config
from vault_features.polish import notice

DAILY_LIMIT = 50  # enough for a heavy day, retries included


def daily_limit(settings: Config) -> int:
    """The limit that a yes leads to. One that the user set, or has been running with, stays."""
    if settings.polish or "polish_daily_limit" in settings.model_fields_set:
        return settings.polish_daily_limit
    return DAILY_LIMIT


def terms(settings: Config) -> str:
    sent = (
        f"{notice.WHAT_IS_SENT}. At most 33,000 characters go through your own Claude Code, "
        "to the provider that the session used."
    )
    return (
        "Polish has a model write each session's note, which is much better than the free draft.\n"
        f"{textwrap.fill(sent, 100, initial_indent='  Sent:  ', subsequent_indent=' ' * 9)}\n"
        "  Cost:  one call a session, usually about 4,000 tokens in and 700 out. That is less than a cent\n"
        "         with Haiku, or a little of your plan's allowance.\n"
        f"  Limit: {daily_limit(settings)} calls a day (polish_daily_limit in config.toml)."
    )


def answer(settings: Config, *, agreed: bool) -> None:
    """Store the answer of someone who has been shown the terms, or who said no."""
    values: dict[str, bool | int] = {"polish": agreed}
    if agreed and daily_limit(settings) != settings.polish_daily_limit:
        values["polish_daily_limit"] = DAILY_LIMIT
    config.save(values)
    notice.mark_told()
