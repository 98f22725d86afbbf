"""Runs the kernel's property checks on ever new inputs. `make fuzz` runs it under sanitizers."""

import argparse
import random
import time

from inktable_gateway.kernel import compiled
from tests.support.kernel_inputs import CHECKS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=random.randrange(2**32))
    arguments = parser.parse_args()
    # A sanitizer ends the process at once, so the seed is printed first.
    print(f"Fuzzing {compiled.__file__} with --seed {arguments.seed}", flush=True)
    chance, inputs, until = random.Random(arguments.seed), 0, time.monotonic() + arguments.seconds
    while time.monotonic() < until:
        chance.choice(CHECKS)(chance)
        inputs += 1
    print(f"{inputs:,} inputs, and no fault")


if __name__ == "__main__":
    main()
