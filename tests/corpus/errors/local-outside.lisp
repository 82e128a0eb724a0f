; error at 3:6: unknown name a
(let ((a 1)) hop)
(say a)
