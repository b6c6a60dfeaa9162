"""The parts of signs, as the base model knows them and as one glove reads them."""
