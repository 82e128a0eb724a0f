; says: 2
(if false (say 1))
(if true (say 2))
