"""Measures a model on labelled rows. Needs the `train` extra."""
