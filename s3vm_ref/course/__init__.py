"""The course. Its chapters are the pages of docs/course, and everything here serves them.

starters/     the files that a student fills in
exercises/    the examples on which each function of a starter is graded
sources       a starter's text, and the textbook's answer as one file
grading/      run a hand-in, say what is wrong with it, and list a class in a sheet
problems/     problems to work by hand, different for each student
small_inputs  what the examples and the problems are written with
notebooks     the chapters as Jupyter notebooks; `magic` grades a cell in one
playground/   sliders and pictures; `marks` has what those share with the chapters' pictures
"""
