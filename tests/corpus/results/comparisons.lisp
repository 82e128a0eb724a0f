; says: 1 0 1 1 0
(note (< 1 2))
(note (> 1 2))
(note (<= 2 2))
(note (>= 2 2))
(note (= 1 2))
