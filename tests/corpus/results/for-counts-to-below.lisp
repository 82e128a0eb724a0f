; says: 0 1 2 0 1
(for i 3 (say i))
(for i 1.5 (say i))
(for i -1 (say i))
