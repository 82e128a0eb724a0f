; says:
; prints: y is 1.5 true #(1 2) red
; prints: #(7 7)
(var a (array 2 7))
(print "y is" 1.5 true #(1 2) red)
(print a)
