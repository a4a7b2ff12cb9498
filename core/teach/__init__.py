"""Setting a lab with a different sample for every student, and marking the answers."""
