; error at 2:1: repeat is written (repeat count body)
(repeat 3)
