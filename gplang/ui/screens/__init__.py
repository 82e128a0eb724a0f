"""The full-screen terminal programs: the maze editor, the replay and the debugger's view."""
