"""The APIs that a kernel can be written in. A source may mix them."""
