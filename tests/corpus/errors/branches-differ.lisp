; error at 2:17: expected a number, but true is a bool
(say (if true 1 true))
