; Rosenblatt's perceptron rule: Hebb's, but only after a mistake.
(world learner)

(ev* (if (= sigma-j sigma-b) 0 sigma-b) S)
