"""The rows of wide.go, for peers.py, and their pictures.

Each library starts from its own form of an ordinary picture, a byte or more to a pixel, and allocates a result of that kind.
"""
import ctypes as C

import cv2
import numpy as np

from libraries import F, L, P, Pix, disk, lept, turbo, with_and_without_ipp

OUTSIDE = {"borderType": cv2.BORDER_CONSTANT, "borderValue": 0}


def pack(pix, below=128):
    return Pix(lept.pixThresholdToBinary(pix, below))


def unpack(pix):
    return Pix(lept.pixConvert1To8(None, pix, 0, 255))


def sel(cells):
    """A Leptonica element from 1 for a hit and -1 for a miss."""
    text, (h, w) = np.choose(cells + 1, ["o", " ", "x"]), cells.shape
    text[h // 2, w // 2] = "OCX"[cells[h // 2, w // 2] + 1]
    return lept.selCreateFromString("".join(text.ravel()).encode(), h, w, b"element")


def total(picture):
    picture = np.asarray(picture)
    return (picture[..., :3] if picture.ndim == 3 else picture).sum(dtype=float)


def rotate(picture, degrees, **options):
    h, w = picture.shape[:2]
    return cv2.warpAffine(picture, cv2.getRotationMatrix2D(((w - 1) / 2, (h - 1) / 2), -degrees, 1), (w, h), **options)


def otsu(grey, kind=cv2.THRESH_BINARY):
    return cv2.threshold(grey, 0, 255, kind | cv2.THRESH_OTSU)[1]


def mean_threshold(grey, size):
    return cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, size, 10)


def lept_sauvola(pix):
    made = P()
    lept.pixSauvolaBinarize(pix, 15, 0.2, 1, None, None, None, C.byref(made))
    return Pix(made.value)


def cv_sauvola(grey):
    mean = cv2.boxFilter(grey, cv2.CV_32F, (31, 31))
    deviation = cv2.sqrt(cv2.max(cv2.subtract(cv2.sqrBoxFilter(grey, cv2.CV_32F, (31, 31)), cv2.multiply(mean, mean)), 0))
    return cv2.compare(grey, cv2.multiply(mean, cv2.add(deviation, 512), scale=0.2 / 128, dtype=cv2.CV_8U), cv2.CMP_LE)


def lept_skew(pix):
    """Degrees, sought over the same 45 either way."""
    angle, confidence = F(), F()
    lept.pixFindSkewSweepAndSearch(pix, C.byref(angle), C.byref(confidence), 8, 2, 45, 1, 0.01)
    return angle.value


def prepare():
    """Derives the pictures from those of pictures.go."""
    phone, random = cv2.imread("phone.jpg"), np.random.default_rng(1)
    resized = lambda picture, w, h: cv2.resize(picture, (w, h), interpolation=cv2.INTER_AREA if w < picture.shape[1] else cv2.INTER_LINEAR)
    full, colour = cv2.cvtColor(phone, cv2.COLOR_BGR2GRAY), resized(phone, 1920, 1440)
    photo, white = resized(full, 1920, 1440), 255 - cv2.imread("page.png", cv2.IMREAD_GRAYSCALE)
    # The page's print under the photo's light and grain.
    light = cv2.GaussianBlur(resized(full, 32, 32), (0, 0), 6)
    grain = resized(cv2.subtract(full, cv2.blur(full, (5, 5)), dtype=cv2.CV_32F).clip(-3, 3), *white.shape[::-1])
    lit = lambda page: (cv2.GaussianBlur(page, (0, 0), 0.7) / 340 * (resized(light, *white.shape[::-1]) / 2 + 170) + 30 + grain).astype(np.uint8)
    # Coins cut from the photo, some of them touching.
    disks = np.zeros(photo.shape, np.uint8)
    for y in range(80, 1400, 130):
        for x in range(80, 1800, 220):
            for dx in 0, int(random.integers(76, 110)):
                cv2.circle(disks, (x + dx, y + int(random.integers(-6, 7))), int(random.integers(38, 43)), 255, -1, cv2.LINE_AA)
    seeds = np.zeros_like(photo)
    seeds[20::40, 20::40] = 255
    pictures = {
        "64.pgm": resized(full, 64, 64), "320.pgm": resized(full, 320, 240), "photo.pgm": photo, "10M.pgm": full,
        "50M.pgm": resized(full, 8160, 6120), "ink.pgm": mean_threshold(photo, 31), "page.pgm": 255 - white,
        "tilted.pgm": rotate(255 - white, 3, flags=cv2.INTER_NEAREST), "paper.pgm": lit(white), "paper.png": lit(white),
        "scan.jpg": lit(rotate(white, 3, borderValue=255)), "20M.pgm": resized(full, 5472, 3648), "rgba.png": colour, "ycbcr.jpg": colour,
        "deep.png": resized(full.astype(np.uint16) * 257, 1920, 1440), "seeds.pgm": seeds,
        "relief.pgm": cv2.morphologyEx(photo, cv2.MORPH_GRADIENT, disk(1)), "progressive.jpg": colour, "lzw.tif": colour,
        "lossy.webp": colour, "coins.jpg": (colour / 4 + 190 - disks[..., None] * 0.6).astype(np.uint8)}
    pictures |= {f"{n}-mask.pgm": mean_threshold(pictures[f"{n}.pgm"], size) for n, size in (("64", 7), ("320", 15), ("20M", 63), ("50M", 127))}
    options = {".jpg": [cv2.IMWRITE_JPEG_QUALITY, 90], ".png": [cv2.IMWRITE_PNG_COMPRESSION, 6, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_ALL_FILTERS],
               ".tif": [cv2.IMWRITE_TIFF_COMPRESSION, 5], ".webp": [cv2.IMWRITE_WEBP_QUALITY, 85]}
    for name, picture in pictures.items():
        progressive = [cv2.IMWRITE_JPEG_PROGRESSIVE, 1] if name == "progressive.jpg" else []
        cv2.imwrite(name, picture, options.get(name[name.index("."):], []) + progressive)
    cv2.imwrite("1bit.png", white, [cv2.IMWRITE_PNG_BILEVEL, 1, cv2.IMWRITE_PNG_COMPRESSION, 6])
    lept.pixWrite(b"g4.tif", Pix(lept.pixRead(b"1bit.png")), 8)  # IFF_TIFF_G4
    # Corners of the photo and their places in a slanted view, with noise; half of them are mismatched.
    corners = cv2.goodFeaturesToTrack(photo, 1000, 0.001, 8).reshape(-1, 2)
    seen = cv2.perspectiveTransform(corners[None], view())[0] + random.normal(0, 0.5, corners.shape)
    seen[::2] = random.permutation(seen[::2])
    np.savetxt("matches.txt", random.permutation(np.hstack([corners, seen])), "%.3f")


def view():
    return cv2.getPerspectiveTransform(np.float32([[520, 60], [1400, 80], [1520, 1040], [400, 1000]]),
                                       np.float32([[0, 0], [1152, 0], [1152, 1280], [0, 1280]]))


def picture_rows():
    read = lambda name: cv2.imread(name, cv2.IMREAD_UNCHANGED)
    pix = lambda name: Pix(lept.pixRead(name.encode()))
    tiny, small, photo, full, big, ink, page = (read(f"{n}.pgm") for n in ("64", "320", "photo", "10M", "50M", "ink", "page"))
    tiny_mask, small_mask, big_mask = (read(f"{n}-mask.pgm") for n in ("64", "320", "50M"))
    rgba, phone, deep = cv2.cvtColor(read("rgba.png"), cv2.COLOR_BGR2RGBA), read("phone.jpg"), read("deep.png")
    luma = cv2.imread("ycbcr.jpg", cv2.IMREAD_GRAYSCALE)
    tiny_pix, photo_pix, rgba_pix = pix("64.pgm"), pix("photo.pgm"), pix("rgba.png")
    # Leptonica's foreground is dark.
    tiny_ink, big_ink, ink_pix, page_pix, tilted = (Pix(lept.pixInvert(None, pix(f"{n}.pgm"))) for n in ("64-mask", "50M-mask", "ink", "page", "tilted"))
    box, five, cross, d7, diagonal = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8), disk(1), disk(7), np.eye(15, dtype=np.uint8)
    ring, corner = disk(10) - np.pad(disk(9), 1), np.array([[-1, -1, 0], [-1, 1, 1], [0, 1, 0]], np.int32)
    ring_sel, corner_sel, slant = sel(ring), sel(corner), view()
    binary = lambda f, grey, *args: lambda: unpack(Pix(f(None, pack(grey), *args)))
    grey = lambda: cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY)

    def lept_count(grey):
        boxes = P(lept.pixConnCompBB(pack(grey), 8))
        n = (lept.boxaGetCount(boxes) or 0) & 0xffffffff
        lept.boxaDestroy(C.byref(boxes))
        return n

    def cv_clear_border():
        around = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=255)
        cv2.floodFill(around, None, (0, 0), 0, flags=8)
        return around[1:-1, 1:-1]

    def cv_reconstruct():
        n, labels = cv2.connectedComponents(cv2.inRange(photo, 0, 127))
        keep = np.zeros(n, np.uint8)
        keep[labels[photo < 40]] = 255
        return keep.take(labels)

    def hough(picture, low, high, votes):
        return lambda: cv2.HoughCircles(picture, cv2.HOUGH_GRADIENT, 1, low * 4 / 3, param1=100, param2=votes, minRadius=low, maxRadius=high)

    yield "Otsu/64", total, with_and_without_ipp(lambda: otsu(tiny))
    yield "DilateGray3x3/64", total, {"OpenCV": lambda: cv2.dilate(tiny, box), "Leptonica": lambda: Pix(lept.pixDilateGray3(tiny_pix, 3, 3))}
    yield "Open3x3/64-mask", total, {"OpenCV": lambda: cv2.morphologyEx(tiny_mask, cv2.MORPH_OPEN, box, **OUTSIDE), "Leptonica": binary(lept.pixOpenBrick, tiny_ink, 3, 3)}
    yield "Components/64-mask", int, {"OpenCV": lambda: cv2.connectedComponentsWithStats(tiny_mask)[0] - 1, "Leptonica": lambda: lept_count(tiny_ink)}
    yield "ThresholdMean/320", None, {"OpenCV": lambda: mean_threshold(small, 15)}
    yield "Rotate/320", total, {"OpenCV": lambda: rotate(small, 7)}
    yield "Distance/320-mask", total, with_and_without_ipp(lambda: cv2.distanceTransform(small_mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
    yield "Otsu/50M", total, with_and_without_ipp(lambda: otsu(big))
    yield "ErodeGray5x5/50M", total, {"OpenCV": lambda: cv2.erode(big, five)}
    yield "Close5x5/50M-mask", total, {"OpenCV": lambda: cv2.morphologyEx(big_mask, cv2.MORPH_CLOSE, five), "Leptonica": binary(lept.pixCloseSafeBrick, big_ink, 5, 5)}
    yield "Components/50M-mask", int, {"OpenCV": lambda: cv2.connectedComponentsWithStats(big_mask)[0] - 1, "Leptonica": lambda: lept_count(big_ink)}

    yield "Threshold/rgba", total, {"OpenCV": lambda: cv2.threshold(grey(), 127, 255, cv2.THRESH_BINARY)[1]}
    yield "Otsu/ycbcr", total, with_and_without_ipp(lambda: otsu(luma))
    yield "Sauvola/rgba", total, {"OpenCV": lambda: cv_sauvola(grey()), "Leptonica": lambda: unpack(lept_sauvola(Pix(lept.pixConvertRGBToGray(rgba_pix, 0.299, 0.587, 0.114))))}

    yield "Threshold16/deep", total, {"OpenCV": lambda: cv2.compare(deep, 32768, cv2.CMP_GE)}
    yield "Otsu16/deep", lambda m: np.count_nonzero(m) * 255, {"OpenCV": lambda: otsu(deep)}
    yield "ThresholdMean16/deep", total, {"OpenCV": lambda: cv2.compare(cv2.add(deep, 2570), cv2.blur(deep, (31, 31)), cv2.CMP_LE)}
    yield "DilateGray16-3x3/deep", total, {"OpenCV": lambda: cv2.dilate(deep, box)}
    yield "TopHatGray16Disk7/deep", total, {"OpenCV": lambda: cv2.morphologyEx(deep, cv2.MORPH_TOPHAT, d7)}

    yield "DilateGray3x3/photo", total, {"OpenCV": lambda: cv2.dilate(photo, box), "Leptonica": lambda: Pix(lept.pixDilateGray3(photo_pix, 3, 3))}
    yield "GradientGrayCross/photo", total, {"OpenCV": lambda: cv2.morphologyEx(photo, cv2.MORPH_GRADIENT, cross)}
    yield "Dilate3x3/ink", total, {"OpenCV": lambda: cv2.dilate(ink, box), "Leptonica": binary(lept.pixDilateBrick, ink_pix, 3, 3)}

    yield "DilateRing/ink", total, {"OpenCV": lambda: cv2.dilate(ink, ring), "Leptonica": binary(lept.pixDilate, ink_pix, ring_sel)}
    yield "OpenGrayDiagonal/photo", total, {"OpenCV": lambda: cv2.morphologyEx(photo, cv2.MORPH_OPEN, diagonal)}
    yield "Reconstruct/photo", total, {"OpenCV": cv_reconstruct, "Leptonica": lambda: unpack(Pix(lept.pixSeedfillBinary(None, pack(photo_pix, 40), pack(photo_pix), 8)))}
    yield "ClearBorder/ink", total, {"OpenCV": cv_clear_border, "Leptonica": lambda: unpack(Pix(lept.pixRemoveBorderConnComps(pack(ink_pix), 8)))}
    yield "HitOrMiss/page", total, {"OpenCV": lambda: cv2.morphologyEx(page, cv2.MORPH_HITMISS, corner), "Leptonica": binary(lept.pixHMT, page_pix, corner_sel)}

    for name, picture in ("320", small), ("photo", photo):
        yield f"Gaussian2/{name}", total, with_and_without_ipp(lambda picture=picture: cv2.GaussianBlur(picture, (0, 0), 2))
        yield f"Median1/{name}", total, with_and_without_ipp(lambda picture=picture: cv2.medianBlur(picture, 3))
    yield "Gaussian12/photo", total, with_and_without_ipp(lambda: cv2.GaussianBlur(photo, (0, 0), 12))
    yield "Box7/photo", total, with_and_without_ipp(lambda: cv2.blur(photo, (15, 15)))
    yield "Median7/photo", total, with_and_without_ipp(lambda: cv2.medianBlur(photo, 15))
    yield "Gray/rgba", total, {"OpenCV": grey}
    yield "Canny/photo", total, with_and_without_ipp(lambda: cv2.Canny(photo, 50, 150, L2gradient=True))
    yield "ThresholdHSV/rgba", None, {"OpenCV": lambda: cv2.inRange(cv2.cvtColor(rgba, cv2.COLOR_RGB2HSV), (0, 77, 51), (30, 255, 255))}

    yield "WarpRGBA/rgba", total, with_and_without_ipp(lambda: cv2.warpPerspective(rgba, slant, (1152, 1280)))
    yield "Rotate/phone", total, {"OpenCV": lambda: rotate(phone, 7)}
    yield "Hough5-10/320", None, {"OpenCV": hough(small, 5, 10, 16)}
    yield "Hough4-12/photo", None, {"OpenCV": hough(photo, 4, 12, 16)}
    yield "Hough70-110/10M", None, {
        "OpenCV": hough(full, 70, 110, 30),
        "OpenCV-ALT": lambda: cv2.HoughCircles(full, cv2.HOUGH_GRADIENT_ALT, 1.5, 93, param1=300, param2=0.8, minRadius=70, maxRadius=110)}
    yield "Skew/tilted", lambda degrees: abs(degrees) * 1000, {"Leptonica": lambda: lept_skew(pack(tilted))}


def blob_rows():
    """Each finds the blobs and then measures them all."""
    page, paper, relief, seeds = (cv2.imread(f"{n}.pgm", cv2.IMREAD_GRAYSCALE) for n in ("page", "paper", "relief", "seeds"))
    outlines = lambda method=cv2.CHAIN_APPROX_SIMPLE: cv2.findContours(page, cv2.RETR_EXTERNAL, method)[0]
    points, slopes = lambda outlines: sum(map(len, outlines)), cv2.cvtColor(relief, cv2.COLOR_GRAY2BGR)
    matches = np.loadtxt("matches.txt", np.float32)
    a, b = matches[:, :2].copy(), matches[:, 2:].copy()

    yield "Contour/page", points, {"OpenCV": lambda: outlines(cv2.CHAIN_APPROX_NONE)}
    yield "Hull/page", points, {"OpenCV": lambda: list(map(cv2.convexHull, outlines()))}
    # OpenCV's rectangles hold the centres of pixels, and its moments and lengths are those of the outer polygon.
    yield "MinRect/page", None, {"OpenCV": lambda: list(map(cv2.minAreaRect, outlines()))}
    yield "Moments/page", None, {"OpenCV": lambda: list(map(cv2.moments, outlines()))}
    yield "Perimeter/page", None, {"OpenCV": lambda: [cv2.arcLength(c, True) for c in cv2.findContours(page, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]]}
    yield "Holes/page", lambda r: np.count_nonzero(r[1].reshape(-1, 4)[:, 3] >= 0), {"OpenCV": lambda: cv2.findContours(page, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)}
    yield "Levels/page", total, {"OpenCV": lambda: means(page, cv2.connectedComponents(page)[1], paper)}
    yield "Labels/page", lambda r: r[0] - 1, {"OpenCV": lambda: cv2.connectedComponents(page)}
    yield "Watershed/relief", np.max, {"OpenCV": lambda: cv2.watershed(slopes, cv2.connectedComponents(seeds)[1])}
    yield "FitRobust/matches", lambda r: np.count_nonzero(r[1]), {
        f"OpenCV-{name}": lambda method=method: cv2.findHomography(a, b, method, 3)
        for name, method in {"RANSAC": cv2.RANSAC, "USAC": cv2.USAC_FAST}.items()}


def means(mask, labels, grey):
    under = np.flatnonzero(mask.view(bool))
    labels = labels.take(under)
    return np.bincount(labels, grey.take(under))[1:] / np.bincount(labels)[1:]


def decode_rows():
    handle = turbo.tjInitDecompress()
    for name in "progressive.jpg", "g4.tif", "rgba.png", "1bit.png", "lzw.tif", "lossy.webp":
        data = np.fromfile(name, np.uint8)
        shape = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE).shape

        def leptonica():
            pix = Pix(lept.pixReadMem(data.ctypes.data, data.size))
            return unpack(pix) if lept.pixGetDepth(pix) & 0xff == 1 else pix

        def planes():
            made = np.empty((*shape, 3), np.uint8)
            turbo.tjDecompressToYUV2(handle, data.ctypes.data, data.size, made.ctypes.data, 0, 1, 0, 0)
            return made

        yield f"Decode/{name}", lambda i: np.prod(np.asarray(i).shape[:2]), {
            "OpenCV": lambda: cv2.imdecode(data, cv2.IMREAD_UNCHANGED), "Leptonica": leptonica} | (
            {"libjpeg-turbo": planes} if name.endswith(".jpg") else {})


def job_rows():
    read = lambda name: cv2.imread(name, cv2.IMREAD_GRAYSCALE)

    def coins():
        m = cv2.morphologyEx(otsu(read("coins.jpg"), cv2.THRESH_BINARY_INV), cv2.MORPH_OPEN, disk(1))
        distance = cv2.distanceTransform(m, cv2.DIST_L2, 5)
        n, markers = cv2.connectedComponents(cv2.compare(distance, 0.7 * float(distance.max()), cv2.CMP_GT))
        markers[m == 0] = n
        cv2.watershed(cv2.cvtColor(m, cv2.COLOR_GRAY2BGR), markers)
        return n - 1

    def cv_ink():
        m = cv_sauvola(read("scan.jpg"))
        header = f"P4 {m.shape[1]} {m.shape[0]}\n".encode()
        data = header + np.packbits(m, axis=1).tobytes()
        return Pix(lept.pixReadMem(data, len(data)))

    def scan(ink):
        ink = Pix(lept.pixOpenBrick(None, ink, 2, 2))
        ink = Pix(lept.pixRotateShearCenter(ink, np.radians(lept_skew(ink)), 1))  # L_BRING_IN_WHITE
        data, size = P(), L()
        lept.pixWriteMemPng(C.byref(data), C.byref(size), ink, 0)
        lept.lept_free(data)
        return ink

    def table():
        photo = read("paper.png")
        m = otsu(photo, cv2.THRESH_BINARY_INV)
        _, labels, stats, centroids = cv2.connectedComponentsWithStats(m)
        return np.column_stack([stats[1:, 2:], centroids[1:], means(m, labels, photo)])

    yield "Job/coins", int, {"OpenCV": coins}
    yield "Job/scan", total, {"Leptonica": lambda: scan(lept_sauvola(Pix(lept.pixRead(b"scan.jpg")))), "OpenCV+Leptonica": lambda: scan(cv_ink())}
    yield "Job/table", lambda t: t[:, -1].sum(), {"OpenCV": table}


def large_rows():
    """The jobs of 20 megapixels, which are only in the table of two cores."""
    grey, mask = (cv2.imread(f"{n}.pgm", cv2.IMREAD_GRAYSCALE) for n in ("20M", "20M-mask"))
    yield "Gaussian2/20M", total, with_and_without_ipp(lambda: cv2.GaussianBlur(grey, (0, 0), 2))
    yield "Median2/20M", total, with_and_without_ipp(lambda: cv2.medianBlur(grey, 5))
    yield "Sauvola/20M", total, {"OpenCV": lambda: cv_sauvola(grey)}
    yield "TopHatGrayDisk7/20M", total, {"OpenCV": lambda: cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, disk(7))}
    yield "Rotate/20M", total, {"OpenCV": lambda: rotate(grey, 7)}
    yield "Distance/20M-mask", total, with_and_without_ipp(lambda: cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
