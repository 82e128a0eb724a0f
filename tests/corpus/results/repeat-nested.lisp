; says: 1 1 2 1 1 2
(repeat 2 (repeat 2 (say 1)) (say 2))
