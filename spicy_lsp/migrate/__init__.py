"""Requests to other services become one plan of edits, or the reason that there is none."""
