; error at 2:10: the name IF is taken
(define (IF) hop)
hop
