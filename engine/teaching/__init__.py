"""What a teacher hands out or shows: worksheets, their keys and versions, and the words of slides."""
