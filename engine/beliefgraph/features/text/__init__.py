"""Raw text as claims, and what each new sentence does to those before it."""
