from warledger_tui.cli import main

main(prog_name="warledger")
