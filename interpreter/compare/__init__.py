"""The one comparison, behind `.expect`, `--expect`, `--against` and `ascsim diff`. It works in chunks."""
