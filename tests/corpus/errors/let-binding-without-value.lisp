; error at 2:7: let is written
(let ((a)) hop)
