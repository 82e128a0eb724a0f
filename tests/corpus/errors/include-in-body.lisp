; error at 3:1: at the top level, before the body
hop
(include "a.lisp")
