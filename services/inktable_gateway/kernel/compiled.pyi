from inktable_gateway.kernel.python import frame, read_batch, read_ink, read_ink_frame, take_frame

__all__ = ["frame", "read_batch", "read_ink", "read_ink_frame", "take_frame"]
