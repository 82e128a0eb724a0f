"""The file formats of mazes: their readers and writers."""
