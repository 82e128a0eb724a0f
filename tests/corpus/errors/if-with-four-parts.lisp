; error at 2:1: if is written
(if true hop hop hop)
