; says: 1 2 1 2
(define both (say 1) (say 2))
both (both)
