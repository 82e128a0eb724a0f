; says: 5 1
(var a (array 2))
(var b (array 2))
(define (load target value) (fill target value))
(load a 5)
(let ((c (if false a b))) (put c 0 1))
(say (get a 1)) (say (get b 0))
