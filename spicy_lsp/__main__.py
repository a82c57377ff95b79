from spicy_lsp.cli.main import run

run()
