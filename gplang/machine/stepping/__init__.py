"""Single-stepping one program on one case, for the debugger, the REPL and replays."""
