; error at 2:6: expected a number, but this is a command
(say (for i 3 hop))
