; says: 1 0
(var ok true)
(repeat 200 (let ((r random)) (set ok (and ok (>= r 0) (< r 1)))))
(note ok)
(note (= random random))
