; says: 2 3
(var n 2)
(repeat n (say n) (set n (+ n 1)))
