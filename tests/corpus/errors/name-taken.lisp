; error at 2:6: the name hop is taken
(var hop 1)
hop
