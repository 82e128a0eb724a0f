; says: 4 1
(var y 1)
(define (f y floor) (say (+ y floor)))
(f 1 3)
(say y)
