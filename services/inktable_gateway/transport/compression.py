"""Unpacks a compressed request, no further than the limit on its size."""

import gzip
import io
import zlib

from inktable.protocol import limits
from inktable.protocol.codecs import too_large
from inktable.protocol.refusal import Refusal

ENCODINGS = ("gzip", "deflate", "identity")

_ONE_TOO_MANY = limits.REQUEST_BYTES + 1


def decompress(body: bytes, encoding: str) -> bytes:
    if encoding == "identity" or not body:
        return body
    try:
        plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(_ONE_TOO_MANY) if encoding == "gzip" else _inflate(body)
    except (zlib.error, gzip.BadGzipFile, EOFError):
        raise Refusal("MALFORMED", f"The request's body is not valid {encoding}.") from None
    if len(plain) > limits.REQUEST_BYTES:
        raise too_large()
    return plain


def _inflate(body: bytes) -> bytes:
    # Some clients leave out the zlib header, whose first byte names the method.
    stream = zlib.decompressobj(zlib.MAX_WBITS if body[0] & 0x0F == zlib.DEFLATED else -zlib.MAX_WBITS)
    plain = stream.decompress(body, _ONE_TOO_MANY)
    if not stream.eof and len(plain) < _ONE_TOO_MANY:
        raise EOFError
    return plain
