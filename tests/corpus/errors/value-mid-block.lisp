; error at 2:7: expected a command, but place is a number
(say [place 1])
