"""Rules, known fixes and reasons, given to Claude when they matter.

    attempts, signatures, remedies, safety, traps -> mining -> learning -> store    files in a vault
    library -> caching -> opening, hints                                            what the hooks give

A rule is the only text that Claude is given as an instruction. Consent is a hash of a lesson's words, kept in
the ledger and outside any vault. So no file in a vault can make a lesson active, and an edited one has to be
accepted again. A fix is never run, and an error that was mended by editing code teaches nothing.
"""
