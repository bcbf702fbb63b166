"""Events, barriers, locks and the flags between cores."""
