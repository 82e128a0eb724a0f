; says: 0 0
(var a (array -2 5))
(put a 0 1) (fill a 2)
(say (get a 0)) (say (length a))
