; says: 2 1 3
(var v #(1 2 3))
(set v (vector (p. v #(0 1 0)) (p. v #(1 0 0)) 3))
(say-all v)
