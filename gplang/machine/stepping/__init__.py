"""Running one program on one case a step at a time, for the debugger and for replays."""
