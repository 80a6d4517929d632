"""The gateway. A board runs this at power-on; on the unix port: main.py CONFIG [BOARD.json]"""

from gateway import run

run()
