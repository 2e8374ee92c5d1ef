"""The rows of motion.go, for peers.py."""
import functools
import itertools

import cv2
import numpy as np


def align_rows():
    photo, sin, cos = cv2.imread("photo.png", cv2.IMREAD_GRAYSCALE), np.sin(0.005), np.cos(0.005)
    moved = np.array([[cos, -sin, 4], [sin, cos, -2]]) @ np.array([[1, 0, -640], [0, 1, -400], [0, 0, 1]])
    a, b = photo[400:1040, 640:1280].copy(), cv2.warpAffine(photo, moved, (640, 640))
    yield "Align", lambda r: 1000 * r[1][0, 2], {"OpenCV-ECC": lambda: cv2.findTransformECC(a, b, np.eye(2, 3, dtype=np.float32), cv2.MOTION_EUCLIDEAN)}


def background_rows():
    @functools.cache
    def warmed():
        frames = [cv2.imread("webcam.jpg") for _ in range(8)]
        for i, frame in enumerate(frames):
            frame[400:600, 200 * i:200 * i + 200] = 0
        model, video = cv2.createBackgroundSubtractorMOG2(detectShadows=False), itertools.cycle(frames)
        for frame in 3 * frames:
            mask = model.apply(frame)
        return lambda: model.apply(next(video), mask)

    yield "Background", None, {"OpenCV-MOG2": lambda: warmed()()}
