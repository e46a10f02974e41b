"""Rank the candidate authors of a questioned text, and estimate how often that ranking is right."""
