"""Pairs of input and text in, per-word labels out. Needs the `train` extra."""
