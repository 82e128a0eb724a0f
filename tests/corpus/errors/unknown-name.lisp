; error at 2:5: unknown name evn?; did you mean even?
(if evn? hop)
