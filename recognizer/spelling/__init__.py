"""Fingerspelling: letter sequences with no lexicon."""
