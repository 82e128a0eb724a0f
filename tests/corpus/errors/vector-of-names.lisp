; error at 2:14: use (vector ...) instead
(say-all #(1 x 3))
