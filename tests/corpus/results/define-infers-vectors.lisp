; says: 5
(define (norm v) (Psqr (p. v v)))
(say (norm #(3 4)))
