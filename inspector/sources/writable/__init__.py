"""What it takes to change a source. Only `cleanup` may import `opening`, the one way to what writes."""
