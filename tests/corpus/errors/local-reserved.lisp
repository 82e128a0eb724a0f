; error at 2:8: the name if is taken
(let ((if 1)) hop)
