; says: 0 1
(var seen false)
(note seen)
(set seen (not seen))
(note seen)
