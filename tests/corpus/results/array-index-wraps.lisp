; says: 12 11 11 10 10 10
(var a (array 3))
(var huge (* 1e308 10))
(for i 3 (put a i (+ 10 i)))
(say (get a -0.5)) (say (get a 1.9)) (say (get a 7))
(say (get a huge)) (say (get a (- huge huge))) (say (get a 3e15))
