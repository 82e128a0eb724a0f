"""`python -m gplang` is the command line."""

from gplang.ui.cli import main

main()
