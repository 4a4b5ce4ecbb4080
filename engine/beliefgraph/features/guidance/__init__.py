"""Goals, gaps, clarity and what to find out next."""
