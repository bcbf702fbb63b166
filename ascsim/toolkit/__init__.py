"""Stands in for the vendor's toolkit in a project's own build: `ascsim cc` and `ascsim exec`."""
