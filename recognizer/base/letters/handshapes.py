"""What the letter network tells apart. Four digits look just like letters, so they share those letters' shapes."""

from recognizer.spelling.letters import DIGITS, LETTERS

LOOKS_LIKE = {"ZERO": "O", "TWO": "V", "SIX": "W", "NINE": "F"}
HANDSHAPES = (*LETTERS, *(digit for digit in DIGITS if digit not in LOOKS_LIKE))
HANDSHAPE_OF = {sign: HANDSHAPES.index(LOOKS_LIKE.get(sign, sign)) for sign in (*LETTERS, *DIGITS)}
MOVING = {"J": "I", "Z": "ONE"}  # letters that are drawn in the air, and the shapes that draw them
