; says: 1 2
(note (or (< 0 roll) (< roll 0)))
(say roll)
