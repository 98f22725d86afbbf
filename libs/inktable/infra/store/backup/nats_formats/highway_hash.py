"""The 64-bit HighwayHash, with which NATS checksums each stored message. NumPy hashes many inputs side by side."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_Lanes = NDArray[np.uint64]

_PACKET_BYTES = 32
_MUL0 = np.array([0xDBE6D5D5FE4CCE2F, 0xA4093822299F31D0, 0x13198A2E03707344, 0x243F6A8885A308D3], np.uint64)
_MUL1 = np.array([0x3BD39E10CB0EF593, 0xC0ACF169B5F18A8C, 0xBE5466CF34E90C6C, 0x452821E638D01377], np.uint64)
# The algorithm's "zipper merge", which shuffles the bytes of each pair of lanes.
_ZIPPER = np.array([half + at for half in (0, 16) for at in (3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7)])


def highway_hashes(key: bytes, inputs: Sequence[bytes]) -> list[bytes]:
    """Returns each input's hash under a 32-byte key, in little-endian order."""
    # With the longest first, the inputs that still have a packet at any step are the first rows of the state.
    order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
    sizes = np.array([len(inputs[index]) for index in order])
    whole, left_over = sizes // _PACKET_BYTES, sizes % _PACKET_BYTES
    packets = np.frombuffer(b"".join(_padded(inputs[index]) for index in order), np.uint64).reshape(-1, 4)
    starts = np.cumsum(whole + 1) - whole - 1

    lanes = np.frombuffer(key, np.uint64)
    state = np.array([_MUL0 ^ lanes, _MUL1 ^ _halves_swapped(lanes), _MUL0, _MUL1])[:, None].repeat(len(order), axis=1)
    for step, rows in enumerate(np.searchsorted(-whole, -np.arange(whole[0]))):
        _update(state[:, :rows], packets[starts[:rows] + step])

    ragged = left_over > 0
    state[:, ragged] = _with_remainder(state[:, ragged], packets[(starts + whole)[ragged]], left_over[ragged])
    for _ in range(4):
        _update(state, _halves_swapped(state[0].take([2, 3, 0, 1], axis=1)))
    hashes = np.empty(len(order), np.uint64)
    hashes[order] = state[:, :, 0].sum(axis=0)
    return [each.to_bytes(8, "little") for each in hashes.tolist()]


def _padded(data: bytes) -> bytes:
    """Returns the input's whole packets, and one more that holds what is left over."""
    size = len(data) % _PACKET_BYTES
    words_end = len(data) - size % 4
    if size >= 16:
        return data[:words_end] + bytes(28 - size // 4 * 4) + data[-4:]
    odd = data[words_end:]
    spread = bytes([odd[0], odd[len(odd) // 2], odd[-1]]) if odd else b""
    return data[:words_end] + bytes(16 - size // 4 * 4) + spread.ljust(16, b"\0")


def _with_remainder(state: _Lanes, packets: _Lanes, sizes: NDArray[np.int64]) -> _Lanes:
    state, bits = np.ascontiguousarray(state), sizes.astype(np.uint32)[:, None]
    state[0] += bits * np.uint64(0x1_0000_0001)
    words = state[1].view(np.uint32)
    words[:] = words << bits | words >> (32 - bits)
    _update(state, packets)
    return state


def _update(state: _Lanes, packets: _Lanes) -> None:
    v0, v1, mul0, mul1 = state
    v1 += mul0 + packets
    mul0 ^= (v1 & 0xFFFFFFFF) * (v0 >> 32)
    v0 += mul1
    mul1 ^= (v0 & 0xFFFFFFFF) * (v1 >> 32)
    v0 += v1.view(np.uint8).take(_ZIPPER, axis=1).view(np.uint64)
    v1 += v0.view(np.uint8).take(_ZIPPER, axis=1).view(np.uint64)


def _halves_swapped(lanes: _Lanes) -> _Lanes:
    return lanes << np.uint64(32) | lanes >> np.uint64(32)
