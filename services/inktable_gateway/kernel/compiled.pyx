"""The kernel in Cython. It reads strangers' bytes, so bounds checks stay on."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize


def unmask(bytes mask not None, bytes payload not None):
    if len(mask) != 4:
        raise ValueError("a mask has four bytes")
    cdef Py_ssize_t index, size = len(payload)
    cdef bytes plain = PyBytes_FromStringAndSize(NULL, size)
    cdef unsigned char *out = <unsigned char *>PyBytes_AS_STRING(plain)
    cdef unsigned char masked, key
    for index in range(size):
        masked = payload[index]
        key = mask[index & 3]
        out[index] = masked ^ key
    return plain
