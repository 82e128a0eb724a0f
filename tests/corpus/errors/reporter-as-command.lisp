; error at 2:2: expected a command, but even? is a bool
[even?]
