"""Times the peers on the pictures in the current folder. The tables are those of table.go.

In the rows of this file, each library gets its own form of the image and any destination to reuse. A line is
ROW LIBRARY NANOSECONDS RESULT; the result is the first library's, or 0 where methods differ too much to compare.
usage: peers.py prepare | peers.py TABLE THREADS SECONDS ROW...
"""
import ctypes as C
import itertools
import sys
import time
from pathlib import Path

import cv2
import numpy as np

import wide
from lens import lens_rows
from libraries import P, disk, free, lept, turbo, with_and_without_ipp
from motion import align_rows, background_rows


def fastest(f, seconds):
    """The nanoseconds of a call in the fastest batch of about 10 ms."""
    def batch(n):
        start = time.perf_counter()
        for _ in range(n):
            f()
        return (time.perf_counter() - start) / n

    least = batch(1)
    start = time.perf_counter()
    for n in itertools.count():
        if time.perf_counter() - start >= (8 if n < 6 else 1) * seconds:
            break
        least = min(least, batch(max(1, int(0.01 / least))))
    return least * 1e9


def sel(r):
    cells = np.where(disk(r), "x", " ")
    cells[r, r] = "X"
    return lept.selCreateFromString("".join(cells.ravel()).encode(), 2 * r + 1, 2 * r + 1, b"disk")


def mask_rows(path):
    m = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    dst, labels, far = np.empty_like(m), np.empty(m.shape, np.int32), np.empty(m.shape, np.float32)
    pix = lept.pixThresholdToBinary(lept.pixRead(str(path).encode()), 128)
    out = lept.pixCopy(None, lept.pixInvert(pix, pix))
    box, bar, d4, d12, s4, s12 = np.ones((3, 3), np.uint8), np.ones((1, 21), np.uint8), disk(4), disk(12), sel(4), sel(12)
    outside = {"borderType": cv2.BORDER_CONSTANT, "borderValue": 0}
    count = np.count_nonzero

    def cv_fill():
        around = cv2.copyMakeBorder(m, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
        cv2.floodFill(around, None, (0, 0), 255)
        return cv2.bitwise_or(m, cv2.bitwise_not(around[1:-1, 1:-1]))

    def lept_fill():
        holes = lept.pixHolesByFilling(pix, 4)
        free(lept.pixOr(holes, holes, pix))

    def cv_split():
        distance = cv2.distanceTransform(m, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        peaks = (distance == cv2.dilate(distance, np.ones((15, 15), np.uint8))) & (m > 0)
        markers = cv2.connectedComponents(peaks.view(np.uint8))[1] + 1
        markers[(m > 0) & ~peaks] = 0
        cv2.watershed(cv2.cvtColor(cv2.convertScaleAbs(distance), cv2.COLOR_GRAY2BGR), markers)

    yield "Dilate3x3", count, {"OpenCV": lambda: cv2.dilate(m, box, dst), "Leptonica": lambda: lept.pixDilateBrick(out, pix, 3, 3),
                               "Leptonica-DWA": lambda: lept.pixDilateCompBrickDwa(out, pix, 3, 3)}
    yield "Open21x1", count, {"OpenCV": lambda: cv2.morphologyEx(m, cv2.MORPH_OPEN, bar, dst, **outside),
                              "Leptonica": lambda: lept.pixOpenBrick(out, pix, 21, 1),
                              "Leptonica-DWA": lambda: lept.pixOpenCompBrickDwa(out, pix, 21, 1)}
    yield "CloseDisk4", count, {"OpenCV": lambda: cv2.morphologyEx(m, cv2.MORPH_CLOSE, d4, dst), "Leptonica": lambda: lept.pixCloseSafe(out, pix, s4)}
    yield "DilateDisk12", count, {"OpenCV": lambda: cv2.dilate(m, d12, dst), "Leptonica": lambda: lept.pixDilate(out, pix, s12)}
    yield "FillHoles", count, {"OpenCV": cv_fill, "Leptonica": lept_fill}
    yield "Components", lambda r: r[0] - 1, {"OpenCV": lambda: cv2.connectedComponents(m, labels, connectivity=8),
                                            "Leptonica": lambda: lept.boxaDestroy(C.byref(P(lept.pixConnCompBB(pix, 8))))}
    yield "Distance", lambda d: d.sum(dtype=float), with_and_without_ipp(lambda: cv2.distanceTransform(m, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, far))
    if path.stem in ("page", "lines"):
        yield "Thin", None, {"Leptonica": lambda: free(lept.pixThinConnected(pix, 1, 8, 0))}
    if path.stem == "regions":
        yield "Split", None, {"OpenCV": cv_split}


def grey_rows():
    a, b = (cv2.imread(f"{n}.png", cv2.IMREAD_GRAYSCALE) for n in ("photo", "next"))
    dst, delta, flat = np.empty_like(a), np.empty_like(a), np.empty((640, 576), np.uint8)
    pix, count, total = lept.pixRead(b"photo.png"), np.count_nonzero, lambda i: i.sum(dtype=float)
    square, d15 = np.ones((15, 15), np.uint8), disk(15)
    view = cv2.getPerspectiveTransform(np.float32([[0, 0], [576, 0], [576, 640], [0, 640]]),
                                       np.float32([[520, 60], [1400, 80], [1520, 1040], [400, 1000]]))
    prepared = cv2.perspectiveTransform(np.dstack(np.meshgrid(np.arange(576, dtype="f4"), np.arange(640, dtype="f4"))), view)

    def lept_sauvola():
        made = P()
        lept.pixSauvolaBinarize(pix, 15, 0.2, 1, None, None, None, C.byref(made))
        free(made.value)

    yield "DiffThreshold", count, {"OpenCV": lambda: cv2.threshold(cv2.absdiff(a, b, delta), 24, 255, cv2.THRESH_BINARY, dst)[1]}
    yield "Otsu", count, with_and_without_ipp(lambda: cv2.threshold(a, 0, 255, cv2.THRESH_OTSU, dst)[1])
    yield "ThresholdMean", None, {"OpenCV": lambda: cv2.adaptiveThreshold(a, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 10, dst)}
    yield "Sauvola", count, {"OpenCV": lambda: cv2.ximgproc.niBlackThreshold(a, 255, cv2.THRESH_BINARY_INV, 31, 0.2, binarizationMethod=cv2.ximgproc.BINARIZATION_SAUVOLA),
                             "Leptonica": lept_sauvola}
    yield "OpenGray15x15", total, {"OpenCV": lambda: cv2.morphologyEx(a, cv2.MORPH_OPEN, square, dst), "Leptonica": lambda: free(lept.pixOpenGray(pix, 15, 15))}
    yield "TopHatGrayDisk15", total, {"OpenCV": lambda: cv2.morphologyEx(a, cv2.MORPH_TOPHAT, d15, dst)}
    yield "Rectify", total, {"OpenCV": lambda: cv2.remap(a, prepared, None, cv2.INTER_LINEAR, flat)}
    yield "WarpOnce", total, {"OpenCV": lambda: cv2.warpPerspective(a, view, (576, 640), flat, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)}
    yield "Hough", None, {"OpenCV": lambda: cv2.HoughCircles(a, cv2.HOUGH_GRADIENT, 1, 40, param1=100, param2=30, minRadius=30, maxRadius=55),
                          "OpenCV-ALT": lambda: cv2.HoughCircles(a, cv2.HOUGH_GRADIENT_ALT, 1.5, 40, param1=300, param2=0.8, minRadius=30, maxRadius=55)}


def jpeg_rows(path):
    data, handle = np.fromfile(path, np.uint8), turbo.tjInitDecompress()
    height, width = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE).shape
    planes = np.empty(3 * (height + 16) * (width + 16), np.uint8)
    yield "Decode", lambda i: i.shape[0] * i.shape[1], {
        "OpenCV": lambda: cv2.imdecode(data, cv2.IMREAD_COLOR),
        "libjpeg-turbo": lambda: turbo.tjDecompressToYUV2(handle, data.ctypes.data, data.size, planes.ctypes.data, 0, 1, 0, 0)}


def move_rows():
    yield "Move", lambda _: 1, {"OpenCV": lambda: [cv2.imread(f) for f in ("phone.jpg", "phone-next.jpg")]}


def rows(table):
    """Yields each row's name, how to sum up its result, and its calls by library."""
    if table == "tuned":
        suites = [(n, mask_rows(Path(f"{n}.png"))) for n in ("page", "lines", "regions", "change")]
        suites += [("photo", grey_rows())] + [(n, jpeg_rows(f"{n}.jpg")) for n in ("webcam", "phone")] + [("phone", move_rows())]
    else:
        for suite in wide.picture_rows, wide.blob_rows, wide.decode_rows, wide.job_rows, wide.large_rows:
            yield from suite()
        suites = [("13views", lens_rows()), ("photo", align_rows()), ("webcam", background_rows())]
    for picture, suite in suites:
        for operation, summary, calls in suite:
            yield f"{operation}/{picture}", summary, calls


def main(table, threads, seconds, *wanted):
    cv2.setNumThreads(int(threads))
    for row, summary, calls in rows(table):
        if row in wanted:
            result = summary(next(iter(calls.values()))()) if summary else 0
            for name, f in calls.items():
                print(f"{row} {name} {fastest(f, float(seconds)):.0f} {result:.0f}")


if __name__ == "__main__":
    wide.prepare() if sys.argv[1:] == ["prepare"] else main(*sys.argv[1:])
