"""Which signs may follow which: every kind of grammar becomes a `SignGraph`."""
