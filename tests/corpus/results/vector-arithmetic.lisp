; says: 1 3 5 2 3 4
(say-all (vv- (ev* 2 #(1 2 3)) #(1 1 1)))
(say-all (vv+ #(1 2 3) #(1 1 1)))
