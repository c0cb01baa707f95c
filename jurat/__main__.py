from jurat.cli.main import main

main()
