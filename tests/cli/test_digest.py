import hashlib
import random

from gvm.frontend.digest import digest


def test_it_is_blake2b():
    for length in [*range(300), 100_000]:
        data, size = random.Random(length).randbytes(length), 1 + length % 64
        assert digest(data, size) == hashlib.blake2b(data, digest_size=size).digest()
