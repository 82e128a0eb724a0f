; says: 1 5
(var y 1)
(define (f n) (set y 5) (say n))
(f y)
(say y)
