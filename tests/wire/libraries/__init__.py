"""One module for each way to call: `PRELUDE` opens every file, and `cases()` yields function bodies."""
