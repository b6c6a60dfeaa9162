"""Which files are videos. It needs no OpenCV."""

from pathlib import Path

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".3gp", ".ogv")


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES
