; error at 3:8: expected a number, but true is a bool
(var y 0)
(set y true)
