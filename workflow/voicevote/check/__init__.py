"""Whether conversion worked: who seems to speak, what is said, and which outputs failed.

Nothing here sees a label, and nothing that it finds reaches a classifier.
"""
