; says: 3 1 3
(define (last v) (get v -1))
(say (last #(1 2 3))) (say (get #(1 2) 2)) (say (length senses))
