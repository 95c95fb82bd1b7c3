from tsplib.cli import main

main()
