"""Whether an answer is right, from the definitions. No judge calls the fast code that it tests.

A judge takes a component's inputs, a candidate's outputs and an Accuracy. It raises a Violation, or
says whether the case was non-trivial.
"""
