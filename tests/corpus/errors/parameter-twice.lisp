; error at 2:14: the name a is taken
(define (f a a) hop)
hop
