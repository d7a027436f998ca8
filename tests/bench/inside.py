"""`python -m bench.inside NAME COMMAND...` runs a command in a kept environment, as `check` is run.

The command `cudoctor` is the binary for that environment's system.
"""

import sys

from bench.environments import STACKS
from bench.stacks import truth
from bench.stacks.terminal import clean_up, terminal_of

stacks = {stack.name: stack for stack in STACKS}
if len(sys.argv) < 3 or sys.argv[1] not in stacks:
    sys.exit(f"{__doc__}\nThe names are: {' '.join(stacks)}")
stack, command = stacks[sys.argv[1]], sys.argv[2:]
try:
    truth.establish(stack)
    terminal = terminal_of(stack, stack.prefix)
    outcome = terminal.cudoctor(*command[1:]) if command[0] == "cudoctor" else terminal.run(command)
finally:
    clean_up()
print(outcome.output, end="")
sys.exit(outcome.status)
