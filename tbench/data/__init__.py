"""Find a problem from its name or path, and read its works."""
