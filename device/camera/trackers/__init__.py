"""Finding hands in pictures: bare ones by their landmarks, gloved ones by their colour."""
