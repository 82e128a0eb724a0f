"""Making a program smaller and easier to read."""
