"""OpenCV, told to print nothing and to leave the other cores to the display and the search."""

import os
import sys

# Both are read once: the first on import, the second when a video is first opened.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# With these, Windows' default backend takes seconds to open some webcams, and as long again for each setting.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

if sys.platform == "darwin":
    # OpenCV's wheel has an SDL of its own, with the same class names. The one that draws the window must load first.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame  # noqa: F401

import cv2

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # in case it was imported already
cv2.setNumThreads(1)

__all__ = ["cv2"]
