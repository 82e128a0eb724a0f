; says: 1 5 1 5 1
(repeat 2
  (let ((a 1))
    (say a)
    (set a 5)
    (say a)))
(let ((b false)) (set b (not b)) (note b))
