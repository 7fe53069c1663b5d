"""What secrets look like in a text, and hiding them."""
