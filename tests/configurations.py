"""Marks for tests that need only one of the two ways to run the service."""

import pytest

embedded_only = pytest.mark.parametrize("configuration", ["embedded"])
scaled_only = pytest.mark.parametrize("configuration", ["scaled"])
