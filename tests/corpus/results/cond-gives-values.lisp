; says: -1 0 1
(define (sign n) (cond ((< n 0) -1) ((= n 0) 0) (else 1)))
(say (sign -5)) (say (sign 0)) (say (sign 5))
