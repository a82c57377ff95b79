"""Text, positions, parse trees, notebooks, and edits that keep formatting."""
