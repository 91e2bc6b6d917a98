import os
import signal
from pathlib import Path

from scd_bench.api import Encoder, hookimpl


class Letters(Encoder):
    """Counts of letters after the target."""

    name = "letters"
    alphabet: str = "abcxyz"

    def encode(self, usages):
        log = Path("encoded.log")
        if os.environ.get("DIE_AFTER_A_CHUNK") and log.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        with log.open("a") as file:
            print(len(usages), file=file)
        return [[u.text[u.end :].count(letter) for letter in self.alphabet] for u in usages]


@hookimpl
def scd_encoders():
    return [Letters]
