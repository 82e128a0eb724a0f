; error at 3:6: unknown name n
(define (f n) (say n))
(say n)
