"""What the LMS adapters keep."""
