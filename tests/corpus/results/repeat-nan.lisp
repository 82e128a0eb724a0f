; says: 1
(repeat (- (* 1e308 10) (* 1e308 10)) (say 7))
(say 1)
