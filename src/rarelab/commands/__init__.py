"""One file a command: read, call, log, print. `preparation` and `publication` are shared."""
