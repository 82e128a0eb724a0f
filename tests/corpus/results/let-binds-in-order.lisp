; says: 1 2 3
(let ((a 1) (b (+ a 1)))
  (say a)
  (say b)
  (say (let ((c (+ a b))) c)))
