; error at 2:1: this ( is never closed; a ) is missing
(if even?
  [hop hop]
