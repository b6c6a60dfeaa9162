"""Screens and checks that look at the equipment and its readings."""
