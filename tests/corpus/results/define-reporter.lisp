; says: 25
(define (square n) (* n n))
(say (+ (square 3) (square 4)))
