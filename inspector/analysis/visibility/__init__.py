"""Who can see an entry. `answer` finds where a path leads (`destinations`) and where else the file may be
(`elsewhere`), and puts that into words (`sentences`).
"""
