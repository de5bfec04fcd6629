"""Drafts a note from a reading, with no model. `compose.compose` is the way in.

    prose, wording, phrases -> story -> scorer           every line that could be quoted, with its chances
    asking, facts -> goal, standing, lists -> compose    the draft

A draft only quotes the session, and an empty section is better than a doubtful one. Facts, such as a commit
or a failed test, come from events. The lines of its lists are picked by the scorer, which was trained on
English and some Chinese and Japanese, so in other languages the lists hold little besides commits.

A rule is a small function in its section's module, with one test that shows why it exists.

Limits:
- A change that a later turn undid can still be listed under Done, unless a reply names it as removed.
- Remarks about people are recognised by English words, so one that is worded otherwise can get through.
- A quoted brief is recognised, but not one that Claude puts in other words.
"""
