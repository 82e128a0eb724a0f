; says: 3 2 1 9
(var y 9)
(let ((y 1))
  (let ((y (+ y 1)) (hop 3))
    (say hop)
    (say y))
  (say y))
(say y)
