from inktable_cli.main import main

main()
