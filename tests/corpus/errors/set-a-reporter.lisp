; error at 2:6: only a var or a name from let can be set
(set place 1)
