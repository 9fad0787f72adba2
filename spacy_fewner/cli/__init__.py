"""The fewner command: parse, call, print."""
