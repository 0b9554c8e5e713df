"""The search for an input on which a selection rule is less accurate than the SVM."""
