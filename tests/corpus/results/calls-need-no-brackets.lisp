; says: 2
(var before place)
hop (hop)
(say (if (< place before) (- (+ (place) 7) before) (- place before)))
