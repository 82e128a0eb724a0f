"""The command line and its displays: the only code that prints."""
