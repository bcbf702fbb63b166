"""The builtins of the vector unit of A2 and A3, and the sorts and transposes that the 950 keeps."""
