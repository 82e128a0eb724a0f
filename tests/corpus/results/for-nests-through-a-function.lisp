; says: 0 1 0 1
(define (twice action) (for i 2 action))
(twice (for i 2 (say i)))
