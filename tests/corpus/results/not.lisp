; says: 0 1
(note (not true))
(note (not (not true)))
