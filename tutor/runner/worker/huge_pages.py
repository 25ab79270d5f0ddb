"""Makes a large process cheap to fork. Linux only."""

from contextlib import suppress

from tensor_tutor.tutor.runner.worker.libc import madvise

_MADV_COLLAPSE = 25


def gather() -> None:
    """Move what this process has allocated into huge pages, where the kernel can (6.1 and later).

    A fork copies an entry for each page, and its end frees them all. With PyTorch loaded, that is
    half the time of a short run. A worker that writes to a huge page still copies only a small one.
    """
    with open("/proc/self/maps", "rb") as maps:
        regions = [line.split() for line in maps]
    for addresses, access, _offset, _device, _inode, *name in regions:
        if access == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            with suppress(OSError):
                madvise(start, end - start, _MADV_COLLAPSE)
