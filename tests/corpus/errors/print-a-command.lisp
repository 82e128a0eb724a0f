; error at 2:8: expected a value, but hop is a command
(print hop)
