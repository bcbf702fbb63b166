"""`--html`: a profile as one page. Python writes its tables and its data, and the scripts draw the timeline."""
