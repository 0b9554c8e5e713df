"""Grade a hand-in, which is a student's answer to one exercise.

`handins` reads it, and `student_process` starts a `worker` that runs it. `parts` tries its
functions on the exercise's examples, `comparison` judges each answer, and `feedback` puts a fault
into words. `grades` holds the result for one hand-in, and `sheet` lists a whole class.
"""
