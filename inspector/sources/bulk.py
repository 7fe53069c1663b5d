from inspector.sources.gc_pause import collector_paused as collector_paused
