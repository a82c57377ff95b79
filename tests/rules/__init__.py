"""Each rule, on small programs."""
