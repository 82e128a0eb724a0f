; says: 1 0 8 5 5
(var mine green)
(note (= mine green)) (note (= mine colour.blue))
(say (dim mine 1.9)) (say (dim colour.blue -0.5)) (say (dim red (* 1e308 10)))
