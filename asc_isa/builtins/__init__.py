"""The functions that the vendor's compiler has built in, such as `vadd`, as mappings onto the instructions.

They exist in C++ only: the recorder writes each call as the instructions that it stands for. Start at `mapping.py`.
"""
