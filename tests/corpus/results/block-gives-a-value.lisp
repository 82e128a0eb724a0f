; says: 1 2 7
(var n 0)
(define (next) (set n (+ n 1)) n)
(say next) (say next)
(say (+ n [(set n 5) n]))
