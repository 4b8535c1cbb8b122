from pygrapheme.cli import main

main()
