; says: 2 3
(cond (false (say 1)) (true (say 2) (say 3)) (true (say 4)))
(cond (false (say 5)))
