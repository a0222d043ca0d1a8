"""Labelled rows in, a model folder out. Needs the `train` extra."""
