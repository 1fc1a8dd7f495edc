"""BLAKE2b (RFC 7693), by which the cache knows a source. Importing `hashlib` would load OpenSSL,
which takes a third as long as a whole cached run of a small program.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    BLOCK_BYTES = 128
    ROUNDS = 12

cdef uint64_t[8] INITIAL = [
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
]
# The order in which each round takes the words of a block: a hex digit each, from the left.
cdef uint64_t[10] SCHEDULE = [
    0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0,
]


cdef inline uint64_t rotated(uint64_t word, int bits) noexcept:
    return word >> bits | word << (64 - bits)


cdef inline void mix(
    uint64_t* v, int a, int b, int c, int d, const uint64_t* words, uint64_t pair
) noexcept:
    v[a] += v[b] + words[pair >> 4 & 15]
    v[d] = rotated(v[d] ^ v[a], 32)
    v[c] += v[d]
    v[b] = rotated(v[b] ^ v[c], 24)
    v[a] += v[b] + words[pair & 15]
    v[d] = rotated(v[d] ^ v[a], 16)
    v[c] += v[d]
    v[b] = rotated(v[b] ^ v[c], 63)


cdef void compress(uint64_t* state, const uint64_t* words, uint64_t count, bint is_last) noexcept:
    cdef uint64_t[16] v
    cdef uint64_t order
    cdef int index
    for index in range(8):
        v[index], v[index + 8] = state[index], INITIAL[index]
    v[12] ^= count
    v[14] ^= -<uint64_t>is_last
    for index in range(ROUNDS):
        order = SCHEDULE[index % 10]
        mix(v, 0, 4, 8, 12, words, order >> 56)
        mix(v, 1, 5, 9, 13, words, order >> 48)
        mix(v, 2, 6, 10, 14, words, order >> 40)
        mix(v, 3, 7, 11, 15, words, order >> 32)
        mix(v, 0, 5, 10, 15, words, order >> 24)
        mix(v, 1, 6, 11, 12, words, order >> 16)
        mix(v, 2, 7, 8, 13, words, order >> 8)
        mix(v, 3, 4, 9, 14, words, order)
    for index in range(8):
        state[index] ^= v[index] ^ v[index + 8]


def digest(bytes data not None, size_t size):
    if not 1 <= size <= 64:
        raise ValueError("a digest has 1 to 64 bytes")
    cdef uint64_t[8] state = INITIAL
    cdef uint64_t[16] words  # Little-endian, as all that gvm runs on is.
    cdef size_t count, done = 0, length = len(data)
    state[0] ^= 0x01010000 | size
    while True:
        count = min(length - done, <size_t>BLOCK_BYTES)
        memset(words, 0, BLOCK_BYTES)
        memcpy(words, <const char*>data + done, count)
        done += count
        compress(state, words, done, done == length)
        if done == length:
            return (<char*>state)[:size]
