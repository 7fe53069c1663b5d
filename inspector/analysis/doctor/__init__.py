"""The checks that explain why an agent forgot, leaked or lost something."""
