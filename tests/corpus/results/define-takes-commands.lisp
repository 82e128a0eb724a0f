; says: 1 1 1 1
(define (twice action) action action)
(twice (twice (say 1)))
