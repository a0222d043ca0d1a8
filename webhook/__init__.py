"""The Flask service: intake, JSON API and instructor pages."""
