; error at 2:1: let is written
(let a 1)
