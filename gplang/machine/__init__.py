"""The compiler's back end and virtual machine: lowering, the interpreter and the evaluator."""
