; error at 3:8: unknown name one
(define one 1)
(var y one)
hop
