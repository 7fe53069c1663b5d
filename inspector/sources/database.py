from inspector.sources.sql.database import Database as Database
from inspector.sources.sql.database import Row as Row
from inspector.sources.sql.database import Table as Table
from inspector.sources.sql.database import among_keys as among_keys
from inspector.sources.sql.database import quoted as quoted
