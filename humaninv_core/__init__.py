"""Text in, estimate out: extraction, cleaning, windows and inference."""
