"""The kernel in Cython. `python.py` documents each function.

It reads strangers' bytes, so it indexes them only as Python objects, whose bounds Cython checks.

It takes ink only in the one encoding that protobuf libraries write: known fields in the order of their numbers, no zero
values, packed numbers and the shortest varints. Such bytes can be relayed and stored as they came. Every other encoding
is left to protobuf's own parser.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport UINT32_MAX, UINT64_MAX, uint8_t, uint64_t
from libc.string cimport memcpy

from inktable.protocol import limits
from inktable.v1.ink_pb2 import Tool
from inktable_gateway.kernel import python

__all__ = ["Pen", "frame", "read_batch", "read_ink", "take_frame"]

cdef Py_ssize_t TRANSPORT_BYTES = limits.TRANSPORT_BYTES, REQUEST_BYTES = limits.REQUEST_BYTES
cdef Py_ssize_t CHUNKS_PER_REQUEST = limits.CHUNKS_PER_REQUEST, POINTS_PER_CHUNK = limits.POINTS_PER_CHUNK
cdef uint64_t LAST_X = limits.CANVAS_WIDTH - 1, LAST_Y = limits.CANVAS_HEIGHT - 1, LAST_MS = limits.LONGEST_PHASE_MS
cdef Py_ssize_t INK_CHUNK_COST = limits.INK_CHUNK_COST
cdef uint64_t WIDEST = limits.STROKE_WIDTH, LAST_TOOL = max(Tool.values())

# The tags of the fields: the number shifted left by three, plus 2 for a field that has a length.
cdef enum:
    REQUEST_INK = 0x1A
    INK_GAME_ID = 0x0A
    INK_CHUNK = 0x12
    BATCH_ROUND = 0x08
    BATCH_AT_MS = 0x10
    BATCH_CHUNK = 0x1A
    CHUNK_CANVAS_ID = 0x08
    CHUNK_PEN_EPOCH = 0x10
    CHUNK_SEQUENCE = 0x18
    CHUNK_STROKE = 0x22
    CHUNK_UNDO = 0x2A
    CHUNK_CLEAR = 0x32
    STROKE_CONTINUES = 0x08
    STROKE_X = 0x12
    STROKE_Y = 0x1A
    STROKE_T_MS = 0x22
    STROKE_COLOUR = 0x28
    STROKE_WIDTH = 0x30
    STROKE_TOOL = 0x38


def frame(uint8_t first_byte, bytes payload not None):
    cdef uint64_t size = len(payload)
    cdef Py_ssize_t index, length_bytes = 0 if size < 126 else 2 if size < 65536 else 8
    cdef bytes whole = PyBytes_FromStringAndSize(NULL, 2 + length_bytes + size)
    cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(whole)
    out[0], out[1] = first_byte, size if length_bytes == 0 else 126 if length_bytes == 2 else 127
    for index in range(length_bytes):
        out[2 + index] = size >> 8 * (length_bytes - 1 - index) & 0xFF
    memcpy(out + 2 + length_bytes, PyBytes_AS_STRING(payload), size)
    return whole


def take_frame(bytearray received not None):
    if len(received) < 2:
        return None
    cdef uint8_t first_byte = received[0], second_byte = received[1], byte
    cdef uint8_t[4] mask = [0, 0, 0, 0]
    cdef uint64_t size = second_byte & 0x7F
    cdef Py_ssize_t index, start = 2, mask_bytes = 4 if second_byte & 0x80 else 0
    if size >= 126:
        start += 2 if size == 126 else 8
        if len(received) < start:
            return None
        size = 0
        for index in range(2, start):
            byte = received[index]
            size = size << 8 | byte
        if size > <uint64_t>TRANSPORT_BYTES:
            raise ValueError("the frame is too large")
    if len(received) < start + mask_bytes + <Py_ssize_t>size:
        return None
    for index in range(mask_bytes):
        mask[index] = received[start + index]
    start += mask_bytes
    cdef bytes payload = PyBytes_FromStringAndSize(NULL, size)
    cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(payload)
    for index in range(<Py_ssize_t>size):
        byte = received[start + index]
        out[index] = byte ^ mask[index & 3]
    del received[: start + size]
    return first_byte, payload


cpdef read_ink(bytes request):
    cdef Reader reader = Reader(request)
    if len(request) > REQUEST_BYTES or not reader.takes(REQUEST_INK):
        return None
    try:
        size = reader.length()
        require(reader.at + size == reader.end and reader.takes(INK_GAME_ID))
        game_id = reader.text()
        chunks = reader.chunks(INK_CHUNK)
    except ValueError:
        return None
    return (game_id, chunks) if 1 <= len(chunks) <= CHUNKS_PER_REQUEST else None


def read_batch(bytes encoded not None):
    cdef Reader reader = Reader(encoded)
    try:
        round_number = reader.number(BATCH_ROUND, UINT32_MAX)
        reader.number(BATCH_AT_MS, UINT64_MAX)
        return round_number, reader.chunks(BATCH_CHUNK)
    except ValueError:
        return python.read_batch(encoded)


@cython.final
@cython.no_gc
cdef class Chunk:
    """It has the attributes of an `EncodedChunk`."""

    cdef readonly uint64_t canvas_id, pen_epoch, sequence
    cdef readonly Py_ssize_t points
    cdef readonly bytes encoded, encoded_key


cdef Chunk as_chunk(checked):
    """Protobuf's parser, which reads JSON and unusual encodings, gives an `EncodedChunk`."""
    if type(checked) is Chunk:
        return checked
    cdef Chunk chunk = Chunk.__new__(Chunk)
    chunk.canvas_id, chunk.pen_epoch, chunk.sequence = checked.canvas_id, checked.pen_epoch, checked.sequence
    chunk.points, chunk.encoded, chunk.encoded_key = checked.points, checked.encoded, checked.encoded_key
    return chunk


@cython.final
cdef class Pen:
    cdef readonly Py_ssize_t allowance
    cdef str game_id
    cdef uint64_t canvas_id, pen_epoch, sequence
    cdef list drawn, unrelayed
    cdef object wake

    def __init__(self, str game_id, last, Py_ssize_t allowance, list unrelayed, wake):
        self.game_id, self.unrelayed, self.wake = game_id, unrelayed, wake
        self.canvas_id, self.pen_epoch, self.sequence = last.canvas_id, last.pen_epoch, last.sequence
        self.allowance, self.drawn = allowance, []

    cpdef bint draw(self, str game_id, chunks) except -1:
        cdef Py_ssize_t allowance = self.allowance
        cdef uint64_t sequence = self.sequence
        cdef Chunk chunk
        for each in chunks:
            chunk = as_chunk(each)
            if chunk.sequence <= sequence or chunk.pen_epoch != self.pen_epoch or chunk.canvas_id != self.canvas_id:
                return False
            allowance, sequence = allowance - chunk.points - INK_CHUNK_COST, chunk.sequence
        if allowance < 0 or self.drawn is None or game_id != self.game_id:
            return False
        self.allowance, self.sequence = allowance, sequence
        self.drawn.extend(chunks)
        if not self.unrelayed:
            self.wake()
        self.unrelayed.extend(chunks)
        return True

    def draw_frame(self, bytes received not None):
        if len(received) < 8 or <uint8_t>received[0] != 0x82 or <uint8_t>received[1] == 0xFF:
            return False
        cdef Py_ssize_t index, size = <uint8_t>received[1] - 0x80, start = 6
        if size == 126:
            size, start = <uint8_t>received[2] << 8 | <uint8_t>received[3], 8
        if len(received) != start + size:
            return False
        cdef bytes request = PyBytes_FromStringAndSize(NULL, size)
        cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(request)
        for index in range(size):
            out[index] = <uint8_t>received[start + index] ^ <uint8_t>received[start - 4 + (index & 3)]
        cdef tuple ink = read_ink(request)
        return ink is not None and self.draw(ink[0], ink[1])

    def take_back(self):
        drawn, self.drawn = self.drawn or [], None
        return drawn


cdef inline int require(bint holds) except -1:
    if not holds:
        raise ValueError("not valid ink in protobuf's usual encoding")
    return 0


@cython.final
@cython.no_gc
@cython.freelist(1)
cdef class Reader:
    """Reads `data` from `at` up to `end`, which is the end of the message or field that it is in."""

    cdef bytes data
    cdef Py_ssize_t at, end

    def __cinit__(self, bytes data not None):
        self.data, self.end = data, len(data)

    cdef inline bint takes(self, uint8_t tag) except -1:
        """Steps over the tag if it comes next."""
        cdef bint is_next = self.at < self.end and <uint8_t>self.data[self.at] == tag
        self.at += is_next
        return is_next

    cdef inline uint64_t varint(self) except? 0xFFFF:
        cdef uint64_t value = 0, byte = 0x80
        cdef int shift = 0
        while byte & 0x80:
            require(self.at < self.end)
            byte = <uint8_t>self.data[self.at]
            require((byte != 0 or shift == 0) and (shift < 63 or byte == 1))
            value |= (byte & 0x7F) << shift
            self.at += 1
            shift += 7
        return value

    cdef inline Py_ssize_t length(self) except -1:
        cdef uint64_t size = self.varint()
        require(size <= <uint64_t>(self.end - self.at))
        return size

    cdef inline uint64_t number(self, uint8_t tag, uint64_t most) except? 0xFFFF:
        """The field's value, which is 0 if the field is left out."""
        if not self.takes(tag):
            return 0
        cdef uint64_t value = self.varint()
        require(0 < value <= most)
        return value

    cdef Py_ssize_t count_numbers(self, uint8_t tag, uint64_t most) except -1:
        require(self.takes(tag))
        cdef Py_ssize_t count = 0, size = self.length(), end = self.at + size
        while self.at < end:
            require(self.varint() <= most)
            count += 1
        require(self.at == end)
        return count

    cdef str text(self):
        cdef Py_ssize_t size = self.length()
        self.at += size
        return self.data[self.at - size : self.at].decode()

    cdef list chunks(self, uint8_t tag):
        """Reads the rest of the message, which must all be chunks."""
        cdef list chunks = []
        while self.takes(tag):
            chunks.append(self.chunk())
        require(self.at == self.end)
        return chunks

    cdef Chunk chunk(self):
        cdef Chunk chunk = Chunk.__new__(Chunk)
        cdef Py_ssize_t start = self.at, outer_end = self.end, size = self.length(), key_start = self.at
        self.end = self.at + size
        chunk.canvas_id = self.number(CHUNK_CANVAS_ID, UINT32_MAX)
        chunk.pen_epoch = self.number(CHUNK_PEN_EPOCH, UINT64_MAX)
        chunk.sequence = self.number(CHUNK_SEQUENCE, UINT32_MAX)
        chunk.encoded_key = self.sized(key_start)
        if self.takes(CHUNK_STROKE):
            chunk.points = self.stroke()
        else:
            require((self.takes(CHUNK_UNDO) or self.takes(CHUNK_CLEAR)) and self.length() == 0)
            chunk.points = 0
        require(self.at == self.end)
        chunk.encoded = self.data[start : self.end]
        self.end = outer_end
        return chunk

    cdef Py_ssize_t stroke(self) except -1:
        """Checks a stroke, which is the last field of its chunk, and returns how many points it has."""
        cdef Py_ssize_t size = self.length()
        require(self.at + size == self.end)
        self.number(STROKE_CONTINUES, 1)
        cdef Py_ssize_t points = self.count_numbers(STROKE_X, LAST_X)
        require(1 <= points <= POINTS_PER_CHUNK)
        require(self.count_numbers(STROKE_Y, LAST_Y) == points)
        require(self.count_numbers(STROKE_T_MS, LAST_MS) == points)
        self.number(STROKE_COLOUR, 0xFFFFFF)
        require(self.number(STROKE_WIDTH, WIDEST) > 0)
        self.number(STROKE_TOOL, LAST_TOOL)
        return points

    cdef bytes sized(self, Py_ssize_t start):
        """The bytes read since `start`, which are fewer than 128, after their length."""
        cdef Py_ssize_t index, size = self.at - start
        cdef bytes whole = PyBytes_FromStringAndSize(NULL, 1 + size)
        cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(whole)
        out[0] = size
        for index in range(size):
            out[1 + index] = self.data[start + index]
        return whole
