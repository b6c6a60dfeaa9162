"""WLASL signers that are kept aside: two in every three of those with under 100 takes, in order of their number."""

DEV_SIGNERS = frozenset("s1 s102 s103 s116 s17 s22 s23 s26 s27 s42 s50 s63 s75 s77 s78 s8 s91 s93 s97".split())  # noqa: SIM905
TEST_SIGNERS = frozenset("s104 s105 s107 s108 s117 s119 s120 s15 s3 s33 s35 s43 s45 s60 s70 s89 s94 s95 s98".split())  # noqa: SIM905
HELD_OUT_SIGNERS = DEV_SIGNERS | TEST_SIGNERS  # settings are chosen on the first, and figures reported on the second

# Those signers spell too few words, so the letter network leaves out some more.
SPELLING_DEV_SIGNERS = DEV_SIGNERS | {"s10", "s59"}
SPELLING_TEST_SIGNERS = TEST_SIGNERS | {"s0", "s21", "s29", "s36", "s37", "s46", "s56"}
HELD_OUT_STILLS = slice(None, None, 5)  # the stills do not say who is who
