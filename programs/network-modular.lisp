; A hardwired modular network: two modules for each motor, each a selector neuron and an output
; neuron. The module whose selector is the more active drives the motor.
; Its weights are 0 here. To evolve them: gplang evolve --preset calabretta --from network-modular.lisp
(world robot)

(define (left-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (left-2 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (right-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (right-2 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (grip-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (grip-2 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (drop-1 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(define (drop-2 selector?)
  (if selector?
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
      (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))))

(act (if (> (left-2 true) (left-1 true)) (left-2 false) (left-1 false))
     (if (> (right-2 true) (right-1 true)) (right-2 false) (right-1 false))
     (if (> (grip-2 true) (grip-1 true)) (grip-2 false) (grip-1 false))
     (if (> (drop-2 true) (drop-1 true)) (drop-2 false) (drop-1 false)))
