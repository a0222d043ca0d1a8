"""Moodle: what its plugin sends, and its web services."""
