"""Seeded inputs for the gateway's kernel, and the checks that hold the compiled one to protobuf's own parser."""

from functools import partial
from itertools import pairwise

from google.protobuf.message import DecodeError

from inktable.protocol import limits, wire
from inktable.protocol.ink.encoded_chunks import encode_chunks
from inktable.v1.ink_pb2 import InkBatch, InkChunk, InkKey, SendInkRequest
from inktable.v1.live_pb2 import FollowRequest
from inktable_gateway.kernel import compiled, python


def near(chance, least, most):
    """A number in the range, often at one of its ends or where a varint grows."""
    edges = [each for each in (least, most, 127, 128, 16_383, 16_384, 2**32 - 1, 2**63) if least <= each <= most]
    return chance.choice(edges) if chance.random() < 0.4 else chance.randint(least, most)


def valid_chunk(chance):
    chunk = InkChunk(
        canvas_id=near(chance, 0, 2**32 - 1), pen_epoch=near(chance, 0, 2**64 - 1), sequence=near(chance, 0, 2**32 - 1)
    )
    if chance.random() < 0.2:
        getattr(chunk, chance.choice(["undo", "clear"])).SetInParent()
        return chunk
    stroke, points = chunk.stroke, limits.POINTS_PER_CHUNK if chance.random() < 0.02 else chance.randint(1, 6)
    stroke.x.extend(near(chance, 0, limits.CANVAS_WIDTH - 1) for _ in range(points))
    stroke.y.extend(near(chance, 0, limits.CANVAS_HEIGHT - 1) for _ in range(points))
    stroke.t_ms.extend(near(chance, 0, limits.LONGEST_PHASE_MS) for _ in range(points))
    stroke.continues, stroke.tool = chance.random() < 0.5, chance.randint(0, 1)
    stroke.colour, stroke.width = near(chance, 0, 0xFFFFFF), near(chance, 1, limits.STROKE_WIDTH)
    return chunk


def valid_request(chance):
    chunks = [valid_chunk(chance) for _ in range(chance.randint(1, 3))]
    return FollowRequest(ink={"game_id": chance.choice(["g" * 16, "é", "g" * 200]), "chunks": chunks})


def past_a_limit(chance):
    """A request with one thing just out of range."""
    request = valid_request(chance)
    chunks = request.ink.chunks
    stroke = chunks.add(stroke={"x": [1], "y": [1], "t_ms": [1], "width": 1}).stroke
    lists = stroke.x, stroke.y, stroke.t_ms
    chance.choice(
        [
            lambda: stroke.x.__setitem__(0, limits.CANVAS_WIDTH),
            lambda: stroke.y.__setitem__(0, limits.CANVAS_HEIGHT),
            lambda: stroke.t_ms.__setitem__(0, limits.LONGEST_PHASE_MS + 1),
            lambda: chance.choice(lists).append(1),
            lambda: [each.pop() for each in lists],
            lambda: [each.extend([1] * limits.POINTS_PER_CHUNK) for each in lists],
            lambda: setattr(stroke, "width", chance.choice([0, limits.STROKE_WIDTH + 1])),
            lambda: setattr(stroke, "colour", 0x1000000),
            lambda: setattr(stroke, "tool", chance.choice([-1, 2])),
            lambda: chunks[-1].ClearField("stroke"),
            lambda: chunks.extend([InkChunk(undo={})] * (limits.CHUNKS_PER_REQUEST + 1 - len(chunks))),
            lambda: request.ink.ClearField("chunks"),
            lambda: setattr(request.ink, "game_id", "g" * limits.REQUEST_BYTES),
        ]
    )()
    return request


def written_oddly(chance, message):
    """Encodes a message in a way that protobuf reads as the same message, but would not write."""
    odds = chance.choice([0.02, 0.3])

    def varint(value):
        usual = wire.varint(value)
        is_padded = chance.random() < odds and len(usual) < 5
        return usual[:-1] + bytes([usual[-1] | 0x80, 0]) if is_padded else usual

    def sized(number, payload):
        return varint(number << 3 | 2) + varint(len(payload)) + payload

    def fields_of(message):
        fields = []
        for field, value in message.ListFields():
            number, values = field.number, value if field.is_repeated else [value]
            if field.message_type is not None and not field.is_repeated and chance.random() < odds:
                # A nested message that comes in several pieces is merged.
                fields.append(b"".join(sized(number, piece) for piece in [b"", *fields_of(value)]))
            elif field.message_type is not None:
                fields.append(b"".join(sized(number, b"".join(fields_of(each))) for each in values))
            elif isinstance(value, str):
                fields.append(sized(number, value.encode()))
            elif not field.is_repeated:
                overridden = varint(number << 3) + varint(chance.randint(0, 1)) if chance.random() < odds else b""
                fields.append(overridden + varint(number << 3) + varint(int(value)))
            elif chance.random() < odds:
                fields.append(b"".join(varint(number << 3) + varint(each) for each in values))
            else:
                cut = chance.randint(0, len(values)) if chance.random() < odds else None
                runs = [values] if cut is None else [values[:cut], values[cut:]]
                fields.append(b"".join(sized(number, b"".join(map(varint, run))) for run in runs))
        if chance.random() < odds:
            fields.append(chance.choice([sized(14, chance.randbytes(3)), varint(99 << 3) + varint(7), b"\x7d1234"]))
        if chance.random() < odds:
            chance.shuffle(fields)
        return fields

    return b"".join(fields_of(message))


def damaged(chance, data):
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(data))
        put = chance.choice([b"", b"\x00", b"\x80", b"\xff" * 9 + b"\x01", b"\xff" * 12, chance.randbytes(1)])
        data = data[:at] + put + data[at + chance.choice([0, 1, 1, 1, 2, 10**6]) :]
    return data


def plain(read):
    """What `read_ink` or `read_batch` returned, in a form that can be compared."""
    return read and (
        read[0],
        [(c.canvas_id, c.pen_epoch, c.sequence, c.points, c.encoded, c.encoded_key) for c in read[1]],
    )


def expected(chunks):
    keys = [InkKey(canvas_id=c.canvas_id, pen_epoch=c.pen_epoch, sequence=c.sequence) for c in chunks]
    return [
        (c.canvas_id, c.pen_epoch, c.sequence, len(c.stroke.x), *(wire.sized(m.SerializeToString()) for m in (c, key)))
        for c, key in zip(chunks, keys, strict=True)
    ]


def check_usual_ink_is_taken(chance):
    ink = (request := valid_request(chance)).ink
    for kernel in (compiled, python):
        assert plain(kernel.read_ink(request.SerializeToString())) == (ink.game_id, expected(ink.chunks))


def check_ink_past_a_limit_is_not_taken(chance):
    data = past_a_limit(chance).SerializeToString()
    assert compiled.read_ink(data) is python.read_ink(data) is None, data


def check_odd_ink_is_read_as_protobuf_does_or_left_to_it(chance):
    data = written_oddly(chance, request := valid_request(chance))
    (parsed := FollowRequest.FromString(data)).DiscardUnknownFields()
    assert parsed == request
    for kernel in (compiled, python):
        assert plain(kernel.read_ink(data)) in (None, (request.ink.game_id, expected(request.ink.chunks))), data


def check_damaged_ink_is_read_as_protobuf_does_or_left_to_it(chance):
    data = damaged(chance, valid_request(chance).SerializeToString())
    assert plain(compiled.read_ink(data)) in (None, plain(python.read_ink(data))), data


def check_batches_are_read_as_protobuf_does(chance):
    chunks = [valid_chunk(chance) for _ in range(chance.randint(0, 3))]
    batch = InkBatch(round=near(chance, 0, 2**32 - 1), at_ms=near(chance, 0, 2**63 - 1), chunks=chunks)
    usual = batch.SerializeToString()
    assert plain(compiled.read_batch(usual)) == (batch.round, expected(chunks))
    data, found = chance.choice([written_oddly(chance, batch), damaged(chance, usual)]), []
    for kernel in (compiled, python):
        try:
            found.append(plain(kernel.read_batch(data)))
        except DecodeError:
            found.append(DecodeError)
    assert found[0] == found[1], data


def client_frame(first_byte, payload, mask=b"mask"):
    """A frame as RFC 6455 has a client write it, or without a mask."""
    size, masked = len(payload), 0x80 if mask else 0
    if size < 126:
        length = bytes([masked | size])
    else:
        length = bytes([masked | 126]) + size.to_bytes(2) if size < 65_536 else bytes([masked | 127]) + size.to_bytes(8)
    body = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload)) if mask else payload
    return bytes([first_byte]) + length + mask + body


def check_a_pen_takes_only_whole_frames_of_rising_keys_within_its_allowance(chance):
    (last,) = encode_chunks([InkChunk(canvas_id=1, pen_epoch=2, sequence=near(chance, 0, 20_000))])
    allowance, sequence, steps = 100, last.sequence, []
    for _ in range(4):
        chunks = [valid_chunk(chance) for _ in range(chance.randint(1, 2))]
        for number, chunk in enumerate(chunks, 1):
            chunk.canvas_id, chunk.pen_epoch, chunk.sequence = 1, 2, sequence + number * chance.choice([1, 1, 1, 0, 9])
        ink = SendInkRequest(game_id="game", chunks=chunks)
        fault = chance.choice(
            [None] * 12 + ["game_id", "canvas_id", "pen_epoch", "cut", "more", "fragment", "unmasked"]
        )
        if fault == "game_id":
            ink.game_id = "other"
        elif fault in ("canvas_id", "pen_epoch"):
            setattr(chance.choice(ink.chunks), fault, 7)
        payload = FollowRequest(ink=ink).SerializeToString()
        data = client_frame(0x02 if fault == "fragment" else 0x82, payload, b"" if fault == "unmasked" else b"mask")
        data = {"cut": data[: chance.randrange(len(data))], "more": data + b"\x82"}.get(fault, data)
        cost = sum(len(chunk.stroke.x) + limits.INK_CHUNK_COST for chunk in chunks)
        rises = all(a < b for a, b in pairwise([sequence, *(chunk.sequence for chunk in chunks)]))
        if is_taken := not fault and rises and cost <= allowance:
            allowance, sequence = allowance - cost, chunks[-1].sequence
        steps.append((data, chunks if is_taken else []))
    wanted = expected([chunk for _, taken in steps for chunk in taken])
    for kernel in (compiled, python):
        unrelayed, woken = [], []
        pen = kernel.Pen("game", last, 100, unrelayed, partial(woken.append, True))
        assert [pen.draw_frame(data) for data, _ in steps] == [bool(taken) for _, taken in steps]
        assert (plain((0, pen.take_back())), plain((0, unrelayed))) == ((0, wanted), (0, wanted))
        assert (pen.allowance, len(woken)) == (allowance, bool(wanted))
        assert not pen.draw("game", encode_chunks([InkChunk(canvas_id=1, pen_epoch=2, sequence=10**6)]))
    usual = FollowRequest(ink=ink)
    for payload in (damaged(chance, usual.SerializeToString()), written_oddly(chance, usual)):
        for kernel in (compiled, python):
            if kernel.Pen("game", last, 10**6, drawn := [], list).draw_frame(client_frame(0x82, payload)):
                assert plain(("game", drawn)) == plain(python.read_ink(payload)), payload
    compiled.Pen("game", last, 10**6, [], list).draw_frame(damaged(chance, steps[0][0]))


def frames_in(kernel, pieces):
    received, frames = bytearray(), []
    try:
        for piece in pieces:
            received += piece
            while (frame := kernel.take_frame(received)) is not None:
                frames.append(frame)
    except ValueError:
        return frames, ValueError
    return frames, received


def check_frames_are_found_however_the_bytes_are_split(chance):
    sizes = [0, 1, 5, 125, 126, 127, 300] * 20 + [65_535, 65_536]
    frames = [(chance.randrange(256), chance.randbytes(chance.choice(sizes))) for _ in range(3)]
    data = b"".join(client_frame(*frame, chance.choice([b"", chance.randbytes(4)])) for frame in frames)
    cuts = sorted(chance.randint(0, chance.choice([14, len(data)])) for _ in range(6))
    pieces = [data[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    for kernel in (compiled, python):
        assert frames_in(kernel, pieces) == (frames, b"")
        assert kernel.frame(*frames[0]) == client_frame(*frames[0], b"")
    noise = [damaged(chance, data[:400]), chance.randbytes(20)]
    assert frames_in(compiled, noise) == frames_in(python, noise), noise


CHECKS = [check for name, check in list(globals().items()) if name.startswith("check_")]
