; error at 2:6: x takes no arguments, but has 2
(say (x - x))
