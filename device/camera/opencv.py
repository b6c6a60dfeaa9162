"""OpenCV, told to print nothing and to leave the other cores to the display and the search."""

import os

# Both are read once: the first on import, the second when a video is first opened.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

import cv2

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # in case it was imported already
cv2.setNumThreads(1)

__all__ = ["cv2"]
