; says: 0 7 3 2
(var a (array 3.9))
(var b (array (- (length a) 1) 7))
(say (get a 2)) (say (get b 1)) (say (length a)) (say (length b))
