from inspector.sources.sql.detect import survey as survey
