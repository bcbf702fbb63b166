"""From C++ sources to a program that sends its calls to the recorder."""
