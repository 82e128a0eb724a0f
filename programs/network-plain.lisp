; A network with no modules: seven inputs, four hidden neurons and four outputs.
; Its weights are 0 here. To evolve them: gplang evolve --preset calabretta --from network-plain.lisp
(world robot)

(define (outputs hidden)
  (act (sigmoid (p. hidden #(0 0 0 0 0)))
       (sigmoid (p. hidden #(0 0 0 0 0)))
       (sigmoid (p. hidden #(0 0 0 0 0)))
       (sigmoid (p. hidden #(0 0 0 0 0)))))

(outputs (vector (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
                 (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
                 (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
                 (sigmoid (p. senses #(0 0 0 0 0 0 0 0)))
                 bias))
