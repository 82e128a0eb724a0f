; says: 9999
(var n 0)
(repeat 9999 (set n (+ n 1)))
(say n)
