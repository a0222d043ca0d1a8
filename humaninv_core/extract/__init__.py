"""Bytes in, the student's prose out: `document.extract`, or `isolated.Extractor` under limits."""

# Part of the stored pipeline version: raise it when any document's scored words would change.
VERSION = "1"
