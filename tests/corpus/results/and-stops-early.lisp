; says: 0 1
(note (and false (< roll 0)))
(say roll)
