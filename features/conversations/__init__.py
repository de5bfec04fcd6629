"""Each recorded session's conversation, kept on this machine for search after its transcript is gone."""
