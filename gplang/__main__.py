from gplang.ui.cli import main

main()
