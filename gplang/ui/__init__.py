"""The user interface: the command line, the REPL and reports. It is the only code that prints."""
