"""Each module here is a starter file, which a student gets a copy of.

A function that is left to the student has the name and the signature of the textbook's answer.
"""
