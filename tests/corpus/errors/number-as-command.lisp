; error at 2:1: expected a command, but this is a number
3
