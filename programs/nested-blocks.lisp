; The nested blocks with which Forrest Sondahl explains why crossover wants them.
; gplang run nested-blocks.lisp --world turtle.py
(world turtle)

(var y 0)
(var z 0)
(var color 0)

(repeat 3
  [[[(rt 90) (fd 1)] [(lt 90) (fd 2)]]
   [[(set y 6) (set color blue)] [pd (set z 7)]]])
