from inspector.sources.folder.threads import ThreadFolder as ThreadFolder
