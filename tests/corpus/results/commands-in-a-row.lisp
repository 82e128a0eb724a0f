; says: 1 2
(say 1)
(say 2)
