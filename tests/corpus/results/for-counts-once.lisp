; says: 0 1
(var n 2)
(for i n (say i) (set n 9) (set i 7))
