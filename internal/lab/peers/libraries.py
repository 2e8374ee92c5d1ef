"""Leptonica and libjpeg-turbo through ctypes, and what the rows of all tables share."""
import ctypes as C
import sys
from pathlib import Path

import cv2
import numpy as np

P, I, F, L = C.c_void_p, C.c_int, C.c_float, C.c_ulong


def library(name, functions):
    lib = C.CDLL(str(Path(sys.prefix) / "lib" / name))
    for function, args in functions.items():
        getattr(lib, function).argtypes, getattr(lib, function).restype = args, P
    return lib


lept = library("libleptonica.so", {
    "pixRead": [C.c_char_p], "pixThresholdToBinary": [P, I], "pixInvert": [P, P], "pixCopy": [P, P], "pixOr": [P] * 3,
    "selCreateFromString": [C.c_char_p, I, I, C.c_char_p], "pixDilate": [P] * 3, "pixCloseSafe": [P] * 3,
    "pixDilateBrick": [P, P, I, I], "pixOpenBrick": [P, P, I, I], "pixDilateCompBrickDwa": [P, P, I, I],
    "pixOpenCompBrickDwa": [P, P, I, I], "pixHolesByFilling": [P, I], "pixConnCompBB": [P, I],
    "pixThinConnected": [P, I, I, I], "pixOpenGray": [P, I, I], "pixSauvolaBinarize": [P, I, F, I, P, P, P, P],
    "pixReadMem": [P, L], "pixWriteMemPng": [P, P, P, F], "lept_free": [P], "pixGetData": [P], "pixGetWpl": [P],
    "pixGetWidth": [P], "pixGetHeight": [P], "pixGetDepth": [P], "pixConvert1To8": [P, P, I, I], "pixConvertRGBToGray": [P, F, F, F],
    "pixHMT": [P] * 3, "pixCloseSafeBrick": [P, P, I, I], "pixDilateGray3": [P, I, I], "boxaGetCount": [P],
    "pixSeedfillBinary": [P, P, P, I], "pixRemoveBorderConnComps": [P, I], "pixRotateShearCenter": [P, F, I],
    "pixFindSkewSweepAndSearch": [P, P, P, I, I, F, F, F]})
turbo = library("libturbojpeg.so", {"tjInitDecompress": [], "tjDecompressToYUV2": [P, P, L, P, I, I, I, I]})


def free(pix):
    lept.pixDestroy(C.byref(P(pix)))


class Pix:
    """A Leptonica picture that frees itself, and that numpy can read."""

    def __init__(self, pointer):
        self._as_parameter_ = P(pointer)

    def __del__(self):
        free(self._as_parameter_.value)

    def __array__(self, dtype=None, copy=None):
        w, h, depth, wpl = (f(self) & 0xffffffff for f in (lept.pixGetWidth, lept.pixGetHeight, lept.pixGetDepth, lept.pixGetWpl))
        rows = np.ctypeslib.as_array(C.cast(lept.pixGetData(self), C.POINTER(C.c_uint32)), (h, wpl)).astype(">u4").view(np.uint8)
        return rows.reshape(h, w, 4) if depth == 32 else (np.unpackbits(rows, axis=1) if depth == 1 else rows)[:, :w]


def disk(r):
    y, x = np.mgrid[-r:r + 1, -r:r + 1]
    return (x * x + y * y <= r * r).astype(np.uint8)


def with_and_without_ipp(f):
    """OpenCV's own code beats Intel's at some operations."""
    def plain():
        cv2.ipp.setUseIPP(False)
        result = f()
        cv2.ipp.setUseIPP(True)
        return result
    return {"OpenCV": f, "OpenCV-no-IPP": plain}
