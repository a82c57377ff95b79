"""Small projects, run against the stand-ins before and after `spicy-lsp migrate --write`."""
