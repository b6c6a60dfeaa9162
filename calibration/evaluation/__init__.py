"""Cross-validation: how well the device would do on takes that it was not trained on."""
