; says: 3 4
(say (+ 1 (hole 2)))
(hole (say 4))
