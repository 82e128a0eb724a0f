; A network with one module for each motor. The second only calls the first, until the operator
; duplication makes it a copy; from then on the two mutate apart, and compete.
; To evolve its weights: gplang evolve --preset calabretta --from network-duplication.lisp
(world robot)

(define (left-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (left-2 selector?) (left-1 selector?))

(define (right-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (right-2 selector?) (right-1 selector?))

(define (grip-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (grip-2 selector?) (grip-1 selector?))

(define (drop-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (drop-2 selector?) (drop-1 selector?))

(act (if (> (left-2 true) (left-1 true)) (left-2 false) (left-1 false))
     (if (> (right-2 true) (right-1 true)) (right-2 false) (right-1 false))
     (if (> (grip-2 true) (grip-1 true)) (grip-2 false) (grip-1 false))
     (if (> (drop-2 true) (drop-1 true)) (drop-2 false) (drop-1 false)))
