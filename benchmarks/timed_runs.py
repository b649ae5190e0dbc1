"""Runs each experiment that it reads as a line of JSON, and prints the CPU seconds that it took.

It imports only `rollsim`, so that it can time an earlier commit too.
"""

import json
import sys
import tempfile
import time

import rollsim

for line in sys.stdin:
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        rollsim.run(json.loads(line), out=f"{folder}/out", threads=1)
        print(time.process_time() - began, flush=True)
