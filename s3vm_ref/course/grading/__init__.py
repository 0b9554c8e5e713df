"""Grade a hand-in, which is a student's answer to one exercise. Begin with `grader`.

handins                   find the code in a file, a notebook or a folder
student_process, worker   run it in a process of its own
parts, odd_inputs         try it on the exercise's examples, and then on odd inputs
comparison, feedback      judge an answer, and put a fault into words
grades, sheet             the result for one hand-in, and for a class
"""
