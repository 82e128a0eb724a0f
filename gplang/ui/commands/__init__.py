"""The implementations of the command line's commands, each imported only when it is used."""
