"""What the resolver makes of the ways in which people write calls."""
