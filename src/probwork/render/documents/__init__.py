"""Solutions to hand in. One walk over the results serves every format."""
