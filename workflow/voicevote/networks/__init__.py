"""Frozen neural networks, and what makes them fast.

Modules and tensors bear the names that they have in the published checkpoints. Shapes are
batch x channels x time unless a docstring says otherwise.
"""
