"""How well spicy-lsp reads the calls of public applications."""
