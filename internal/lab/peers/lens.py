"""The row of lens.go, for peers.py."""
import cv2
import numpy as np


def lens_rows():
    plane = np.float32([[i % 9 - 4, i // 9 - 2.5, 0] for i in range(54)])
    matrix, terms = np.array([[530.0, 0, 342], [0, 530, 234], [0, 0, 1]]), np.array([-0.28, 0.1, 0, 0, 0])
    views = []
    for v in range(13):
        sin, cos, angles = np.sin(v), np.cos(v), (54.0 * v + np.arange(54)) ** 2
        seen = cv2.projectPoints(plane, np.array([cos, sin, 0]) / 2, np.array([sin, cos, 12]), matrix, terms)[0][:, 0]
        views.append(np.float32(seen + 0.2 * np.c_[np.cos(angles), np.sin(angles)]))
    yield "Calibrate", lambda r: r[1][0, 0], {"OpenCV": lambda: cv2.calibrateCamera([plane] * 13, views, (640, 480), None, None)}
