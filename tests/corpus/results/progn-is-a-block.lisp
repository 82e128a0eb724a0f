; says: 1 2
(progn (say 1) (progn) (say 2))
