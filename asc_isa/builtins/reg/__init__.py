"""The builtins that work on the registers of the 950. Start at `twins.py`."""
