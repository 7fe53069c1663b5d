"""Getting connected. `route_table.RouteTable` is for other features too."""
