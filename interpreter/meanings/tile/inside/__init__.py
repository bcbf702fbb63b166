"""What PTO's routines do inside, besides their results: with the mask, on other pipes, and to configuration."""
