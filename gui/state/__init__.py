"""The document, the jobs that change it, and the base of the views that show it."""
