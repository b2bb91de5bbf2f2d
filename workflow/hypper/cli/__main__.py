from hypper.cli import main

main()
