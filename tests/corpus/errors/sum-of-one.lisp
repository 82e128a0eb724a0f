; error at 2:6: + takes at least 2 arguments, but has 1
(say (+ 1))
