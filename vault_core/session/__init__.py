"""A session from queued job to published note."""
