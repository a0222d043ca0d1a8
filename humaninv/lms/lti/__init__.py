"""LTI 1.3, as both LMSs speak it."""
