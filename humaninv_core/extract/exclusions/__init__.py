"""What is kept in the text but not scored, and the checks that stop it being a hiding place."""
