"""Small widgets that every panel shares. Each shows stored text as plain text, never as markup."""
