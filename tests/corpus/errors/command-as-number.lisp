; error at 2:6: expected a number, but hop is a command
(say hop)
