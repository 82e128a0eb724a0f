; error at 2:6: only a var can be set
(set place 1)
