; error at 2:6: x takes no arguments, but has 1
(say (x x))
