"""The compiler's front end: reader, type checker, typed syntax tree and printer."""
