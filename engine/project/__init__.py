"""The work of one user: the commands on it, and its undo history."""
