; says: 2
(define (double n) (+ n n))
(say (double roll))
