"""From what a camera saw to features that do not depend on distance, picture shape or handedness."""
