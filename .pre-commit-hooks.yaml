- id: spicy-lsp
  name: spicy-lsp
  description: Report Python calls that SpicyAPI would refuse or change
  entry: spicy-lsp check
  language: python
  types_or: [python, jupyter]
  # One process, so that a constant that several files use is reported and fixed once.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
