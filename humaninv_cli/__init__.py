"""The `humaninv` command."""
