; error at 2:6: this number is too large
(say 1e999)
