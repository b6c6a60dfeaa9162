"""A wearer's stored takes: keeping, picking, counting and checking them."""
