; error at 2:6: random is written random
(say (random 3))
