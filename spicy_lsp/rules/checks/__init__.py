"""The rules. The docstring of each is its page in the documentation."""
