"""Rules, known fixes and reasons, given to Claude when they matter. See docs/lessons.md."""
