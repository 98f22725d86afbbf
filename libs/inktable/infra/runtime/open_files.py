"""The process's limit on open files. Each connection takes one."""

import errno
import os
import resource

# Linux's usual ceiling. Some containers allow a billion, which slows the programs that close every descriptor.
_MOST = 1 << 20


def open_file_limit() -> int:
    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _MOST if soft == resource.RLIM_INFINITY else soft


def raise_open_file_limit() -> int:
    """Raises the limit of this process and of its later children as far as allowed, and returns the new limit."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    wanted = _MOST if hard == resource.RLIM_INFINITY else min(hard, _MOST)
    while wanted > open_file_limit():
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError):
            # macOS reports no hard limit, yet refuses anything above a ceiling of its own.
            wanted = wanted * 7 // 8
    return open_file_limit()


def is_out_of_files() -> bool:
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return error.errno in (errno.EMFILE, errno.ENFILE)
    return False
