"""Times OpenCV and Leptonica on testdata/masks, one thread, and prints Go benchmark lines for benchstat.

Each library gets its input in its own native form (bytes for OpenCV, packed bits for Leptonica) and, where its API
allows, a destination to reuse. usage: peers.py [REGEXP]
"""
import ctypes as C
import re
import sys
import time
from pathlib import Path

import cv2
import numpy as np

MASKS = Path(__file__).resolve().parents[3] / "testdata" / "masks"
P, I = C.c_void_p, C.c_int
lept = C.CDLL(str(Path(sys.prefix) / "lib" / "libleptonica.so"))
for fn, args in {
    "pixRead": [C.c_char_p], "pixInvert": [P, P], "pixCopy": [P, P], "selCreateBrick": [I] * 5,
    "selCreateFromString": [C.c_char_p, I, I, C.c_char_p], "pixDilate": [P] * 3, "pixCloseSafe": [P] * 3,
    "pixDilateBrick": [P, P, I, I], "pixOpenBrick": [P, P, I, I],
    "pixDilateCompBrickDwa": [P, P, I, I], "pixOpenCompBrickDwa": [P, P, I, I],
    "pixHolesByFilling": [P, I], "pixOr": [P] * 3, "pixConnCompBB": [P, I],
    "pixConvertTo8": [P, I], "pixCreateTemplate": [P], "pixAbsDifference": [P, P], "pixThresholdToBinary": [P, I], "pixAnd": [P] * 3,
}.items():
    getattr(lept, fn).argtypes, getattr(lept, fn).restype = args, P


def best_ns(f, seconds=0.25):
    """The fastest batch's time per call: the figure that a busy neighbour disturbs least."""
    start = time.perf_counter()
    f()
    n = max(1, int(0.01 / (time.perf_counter() - start)))
    best, end = float("inf"), time.perf_counter() + seconds
    while best == float("inf") or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in range(n):
            f()
        best = min(best, (time.perf_counter() - start) / n)
    return best * 1e9


def disk(r):
    y, x = np.mgrid[-r:r + 1, -r:r + 1]
    return (x * x + y * y <= r * r).astype(np.uint8)


def rect(w, h):
    return np.ones((h, w), np.uint8)


def sel(r):
    cells = np.where(disk(r), "x", " ")
    cells[r, r] = "X"
    return lept.selCreateFromString("".join(cells.ravel()).encode(), 2 * r + 1, 2 * r + 1, b"disk")


def cv_fill(m):
    outside = cv2.copyMakeBorder(m, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(outside, None, (0, 0), 255)
    return cv2.bitwise_or(m, cv2.bitwise_not(outside[1:-1, 1:-1]))


def mask_cases(path):
    m = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    dst, labels = np.empty_like(m), np.empty(m.shape, np.int32)
    pix = lept.pixRead(str(path).encode())
    lept.pixInvert(pix, pix)  # Leptonica reads a bilevel PNG's black as foreground
    out = lept.pixCopy(None, pix)
    d4, d25, s4, s25 = disk(4), disk(25), sel(4), sel(25)

    def lept_fill():
        holes = P(lept.pixHolesByFilling(pix, 4))
        lept.pixOr(holes, holes, pix)
        lept.pixDestroy(C.byref(holes))

    for w, h in [(3, 3), (49, 49)]:
        k = rect(w, h)
        yield f"DilateRect{w}x{h}", "opencv", lambda: cv2.dilate(m, k, dst)
        yield f"DilateRect{w}x{h}", "leptonica", lambda: lept.pixDilateBrick(out, pix, w, h)
        yield f"DilateRect{w}x{h}", "leptonica-dwa", lambda: lept.pixDilateCompBrickDwa(out, pix, w, h)
    for w, h in [(2, 20), (20, 2)]:
        k = rect(w, h)
        yield f"OpenRect{w}x{h}", "opencv", lambda: cv2.morphologyEx(m, cv2.MORPH_OPEN, k, dst)
        yield f"OpenRect{w}x{h}", "leptonica", lambda: lept.pixOpenBrick(out, pix, w, h)
        yield f"OpenRect{w}x{h}", "leptonica-dwa", lambda: lept.pixOpenCompBrickDwa(out, pix, w, h)
    yield "CloseDisk4", "opencv", lambda: cv2.morphologyEx(m, cv2.MORPH_CLOSE, d4, dst)
    yield "CloseDisk4", "leptonica", lambda: lept.pixCloseSafe(out, pix, s4)
    yield "DilateDisk25", "opencv", lambda: cv2.dilate(m, d25, dst)
    yield "DilateDisk25", "leptonica", lambda: lept.pixDilate(out, pix, s25)
    yield "FillHoles", "opencv", lambda: cv_fill(m)
    yield "FillHoles", "leptonica", lept_fill
    yield "Components8", "opencv", lambda: cv2.connectedComponentsWithStats(m, labels, connectivity=8)
    yield "Components8", "leptonica", lambda: lept.boxaDestroy(C.byref(P(lept.pixConnCompBB(pix, 8))))


def frame_cases():
    before = np.zeros((1080, 1920), np.uint8)
    after = cv2.imread(str(MASKS / "move.png"), cv2.IMREAD_GRAYSCALE)
    delta, mask, flat = np.empty_like(before), np.empty_like(before), np.empty((640, 576), np.uint8)
    d4, tall, wide = disk(4), rect(2, 20), rect(20, 2)
    homography = cv2.getPerspectiveTransform(np.float32([[520, 60], [1400, 80], [1520, 1040], [400, 1000]]),
                                             np.float32([[0, 0], [576, 0], [576, 640], [0, 640]]))

    def threshold():
        return cv2.threshold(cv2.absdiff(before, after, delta), 199, 255, cv2.THRESH_BINARY, mask)[1]

    def pipeline():
        filled = cv_fill(cv2.morphologyEx(threshold(), cv2.MORPH_CLOSE, d4))
        first = cv2.morphologyEx(filled, cv2.MORPH_OPEN, tall)
        both = cv2.bitwise_and(first, cv2.morphologyEx(first, cv2.MORPH_OPEN, wide))
        stats = cv2.connectedComponentsWithStats(both, connectivity=8)[2]
        return stats[stats[:, cv2.CC_STAT_AREA] > 150]

    lept_after = lept.pixConvertTo8(lept.pixRead(str(MASKS / "move.png").encode()), 0)
    lept_before, s4 = lept.pixCreateTemplate(lept_after), sel(4)

    def lept_pipeline():
        made = [lept.pixAbsDifference(lept_before, lept_after)]
        made.append(dark := lept.pixThresholdToBinary(made[0], 200))
        made.append(closed := lept.pixCloseSafe(None, lept.pixInvert(dark, dark), s4))
        made.append(filled := lept.pixHolesByFilling(closed, 4))
        made.append(first := lept.pixOpenCompBrickDwa(None, lept.pixOr(filled, filled, closed), 2, 20))
        made.append(second := lept.pixOpenCompBrickDwa(None, first, 20, 2))
        lept.boxaDestroy(C.byref(P(lept.pixConnCompBB(lept.pixAnd(first, first, second), 8))))
        for pix in made:
            lept.pixDestroy(C.byref(P(pix)))

    points = np.dstack(np.meshgrid(np.arange(576, dtype="f4"), np.arange(640, dtype="f4")))
    prepared = cv2.perspectiveTransform(points, np.linalg.inv(homography))

    yield "DiffThreshold", "opencv", threshold
    yield "Rectify576x640", "opencv", lambda: cv2.warpPerspective(after, homography, (576, 640), flat)
    yield "Rectify576x640", "opencv-remap", lambda: cv2.remap(after, prepared, None, cv2.INTER_LINEAR, flat)
    yield "NineSteps", "opencv", pipeline
    yield "NineSteps", "leptonica", lept_pipeline


def main():
    cv2.setNumThreads(1)
    wanted = re.compile(sys.argv[1] if len(sys.argv) > 1 else "")
    lept.getLeptonicaVersion.restype = C.c_char_p
    print(f"opencv: {cv2.__version__}\nleptonica: {lept.getLeptonicaVersion().decode()}")
    suites = [(p.stem, mask_cases(p)) for p in sorted(MASKS.glob("*.png"))] + [("move", frame_cases())]
    for mask, cases in suites:
        for op, peer, f in cases:
            name = f"Benchmark{op}/mask={mask}/impl={peer}"
            if wanted.search(name):
                print(f"{name} 1 {best_ns(f):.0f} ns/op", flush=True)


if __name__ == "__main__":
    main()
