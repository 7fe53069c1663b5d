"""Who can see an entry: where a path leads (`destinations`), in words (`sentences`), and where else it may be."""
