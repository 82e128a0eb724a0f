; says: 8
(define (f n) (g (g n)))
(define (g n) (* 2 n))
(say (f 2))
