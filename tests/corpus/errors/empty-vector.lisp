; error at 2:10: a vector holds from 1 to 1,000 numbers
(say-all #())
