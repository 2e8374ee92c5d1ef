"""Prints scipy_gray.txt: the CRC-32 of each of SciPy's results, which TestGrayMatchesSciPy expects."""
import zlib

import numpy as np
from scipy import ndimage

y, x = np.mgrid[:90, :150]
deep = (x * x * 37 + y * y * 101 + x * y * 7919 % 2003) % 65536


def disk(r):
    dy, dx = np.mgrid[-r:r + 1, -r:r + 1]
    return dx * dx + dy * dy <= r * r


elements = {f"disk{r}": disk(r) for r in (1, 13)} | {f"rect{w}x{h}": np.ones((h, w)) for w, h in ((4, 4), (20, 2), (15, 31))}
for bits, picture, kind in (8, deep >> 8, "u1"), (16, deep, ">u2"):
    for element, footprint in elements.items():
        def dilate(a): return ndimage.grey_dilation(a, footprint=footprint, mode="constant", cval=0)
        def erode(a): return ndimage.grey_erosion(a, footprint=footprint, mode="constant", cval=2**bits - 1)
        dilated, eroded = dilate(picture), erode(picture)
        opened, closed = dilate(eroded), erode(dilated)
        for name, result in dict(dilate=dilated, erode=eroded, open=opened, close=closed, gradient=dilated - eroded,
                                 tophat=picture - opened, blackhat=closed - picture).items():
            print(bits, element, name, zlib.crc32(result.astype(kind).tobytes()))
