"""The camera: pictures in, the hands' readings out. No picture is ever stored."""
