"""Reviews to themes, one module a stage."""
