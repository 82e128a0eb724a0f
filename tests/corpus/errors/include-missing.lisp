; error at 2:10: no such file; did you mean right-hand.lisp
(include "rigth-hand.lisp")
hop
