"""A reader for each kind of file. They find rows and columns, and leave their meaning to `interpreting`."""
