"""Moving knowledge out as an Open Knowledge Format bundle, and in from such bundles and Studio folders."""
