"""The prompt of `ascsim debug`, its commands, and what they show."""
