"""The parts of tools/flash.py.

contents       what is to go on a board
packs          a package's modules as one file, for a board with little flash
board_files    bring a board's files up to date
link           talk to a board
"""
