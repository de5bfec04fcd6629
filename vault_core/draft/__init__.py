"""Events to a draft, by rules alone."""
