; error at 2:11: * takes at least 2 arguments, but has none
(say (+ x *))
