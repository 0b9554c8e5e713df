"""For programs that have a function for each bug, in place of a switch."""


def switched(right, wrong):
    """One function that takes `bug=`, and the names of its bugs."""
    functions = {None: right} | {function.__name__: function for function in wrong}

    def program(*arguments, bug=None, **named):
        return functions[bug](*arguments, **named)

    return program, [function.__name__ for function in wrong]
