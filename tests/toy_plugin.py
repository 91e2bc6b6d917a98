import os
import signal
import time
import zlib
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


class Words(Encoder):
    """Counts of the other words of the sentence."""

    name = "words"
    seconds: float = 0

    def encode(self, usages):
        with Path("encoders.log").open("a") as file:
            print(os.getpid(), file=file)
        time.sleep(self.seconds)
        contexts = (f"{u.text[: u.start]} {u.text[u.end :]}".strip(".").split() for u in usages)
        slots = ([zlib.crc32(word.encode()) % 256 for word in words] for words in contexts)
        return [[each.count(slot) for slot in range(256)] for each in slots]


@hookimpl
def scd_encoders():
    return [Letters, Words]
