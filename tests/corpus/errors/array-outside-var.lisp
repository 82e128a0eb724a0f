; error at 2:10: an array is made only by a var
(let ((a (array 3))) hop)
