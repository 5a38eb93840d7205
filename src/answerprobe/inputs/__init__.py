"""TOML files and tables become validated records, with every mistake and its place."""
