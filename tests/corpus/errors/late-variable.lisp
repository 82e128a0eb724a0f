; error at 3:1: a var must stand at the top level, before the body
hop
(var y 0)
