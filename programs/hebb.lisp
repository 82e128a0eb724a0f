; Hebb's rule: add every example, with the teacher's sign.
(world learner)

(ev* sigma-b S)
