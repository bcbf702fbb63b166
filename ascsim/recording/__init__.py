"""Records a C++ program: builds it, runs it against the interpreter, and writes its trace. Start at `record.py`."""
