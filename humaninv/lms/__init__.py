"""Moodle, Canvas and LTI 1.3: one adapter for each LMS, and what the adapters share."""
