"""Signs that were never made in a glove, predicted from what the base model knows of them."""
