"""The global optimum of TSVM's objective, with a proof. textbook/beyond/optimum.py has the idea.

search.py decides which nodes to visit, and bounds.py computes their bounds.
"""
