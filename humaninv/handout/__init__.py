"""The PDF report that can be handed to a student."""
