// The vendor declares the tiling data of its high-level libraries here. ascsim does not have those.
