"""One run, step by step.

steps.py has the records, and recording.py fills them from a real run. page.py shows them, with the
sentences of reasons.py, the pictures of pictures.py and the text of templates/.
"""
