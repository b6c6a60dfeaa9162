"""The camera: pictures in, readings of the hands and body out. Only a study stores pictures, with consent."""
