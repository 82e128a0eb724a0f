; error at 2:10: expected a value, but hop is a command
(let ((a hop)) a)
