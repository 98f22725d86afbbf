"""Feeds both kernels the same random inputs, and requires the same results. `make fuzz` runs it under sanitizers."""

import argparse
import random
import time

from inktable_gateway.kernel import compiled, python


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except ValueError:
        return ValueError


def fuzz_unmask(chance):
    mask = chance.randbytes(4 if chance.random() < 0.9 else chance.randrange(9))
    payload = chance.randbytes(chance.randrange(2 ** chance.randrange(12)))
    assert outcome(compiled.unmask, mask, payload) == outcome(python.unmask, mask, payload), (mask, payload)


TARGETS = [fuzz_unmask]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=random.randrange(2**32))
    arguments = parser.parse_args()
    # A sanitizer ends the process at once, so the seed is printed first.
    print(f"Fuzzing {compiled.__file__} with --seed {arguments.seed}", flush=True)
    chance, inputs, until = random.Random(arguments.seed), 0, time.monotonic() + arguments.seconds
    while time.monotonic() < until:
        chance.choice(TARGETS)(chance)
        inputs += 1
    print(f"{inputs:,} inputs, and no fault")


if __name__ == "__main__":
    main()
