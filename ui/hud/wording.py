"""Plain words for the screen, in place of the fixed terms in which programs are told of the same faults."""

# A longer term comes before any term that it begins with.
PLAINER = {
    "That take was lost": "Your signing was lost",
    "The take was empty or too short. Press, sign, then press again": "That was too short. Please sign it again",
    "No stop press in": "You did not press Done in",
    "that take was dropped": "I stopped",
    "No stop press": "Press Done when you finish",
    "The take is gone": "Please sign it again",
    "The same as an earlier take": "I have that one already",
    "Unlike its other takes": "It looks different from last time",
    "Too like": "It looks like",
    "Too short": "That was too short",
    "No movement": "Your hand did not move",
    "Sensor stuck": "One sensor does not change",
    "Link lost": "The camera or glove stopped for a moment",
    "Dropped": "You stopped it",
    "Too dark": "The picture is too dark. Turn on a light",
    "Too bright": "The picture is too bright. Turn away from the light",
    "No hands seen": "The camera did not see your hands",
    "No hands in view": "The camera did not see your hands",
    "Hand at the edge": "Your hands left the picture. Move back",
}


def plainly(message: str) -> str:
    for term, plainer in PLAINER.items():
        message = message.replace(term, plainer)
    return message
