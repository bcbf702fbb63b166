"""The figures from which `ascsim profile` estimates times."""
