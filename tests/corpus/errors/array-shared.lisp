; error at 3:8: cannot share another's array
(var a (array 3))
(var b a)
hop
