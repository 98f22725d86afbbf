from inktable_gateway.kernel.python import Pen, frame, read_batch, read_ink, take_frame

__all__ = ["Pen", "frame", "read_batch", "read_ink", "take_frame"]
