from pakt.cli import main

main()
