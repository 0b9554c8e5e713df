"""How any check runs. It knows a component only as a `Component`, never by its name.

component.py says what a component must supply, and search.py runs a check from start to end.
"""
