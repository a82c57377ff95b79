"""The clients in real editors. `bash .ci/editors` installs and builds what they need."""
