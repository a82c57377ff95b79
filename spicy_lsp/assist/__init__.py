"""Hover, completion and migration offers, in offsets and Markdown. Knows no protocol."""
