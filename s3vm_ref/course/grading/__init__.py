"""Grade a hand-in, which is a student's answer to one exercise.

`handins` reads it, and `process` starts a `worker` that runs it. `parts` tries its functions on the
exercise's examples, `feedback` puts the result into words, and `sheet` lists a whole class.
"""
