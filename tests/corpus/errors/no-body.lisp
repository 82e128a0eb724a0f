; error at 2:10: the program has no body
(var y 0)
