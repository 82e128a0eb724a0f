; error at 2:14: expected ] to close the [ at line 2, column 10
(if true [hop)]
