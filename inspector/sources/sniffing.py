from inspector.sources.server.dev_server import DEV_SERVER_FOLDER as DEV_SERVER_FOLDER
from inspector.sources.server.dev_server import DEV_SERVER_URL as DEV_SERVER_URL
from inspector.sources.server.dev_server import dev_server_advice as dev_server_advice
from inspector.sources.sqlite.files import is_sqlite as is_sqlite
from inspector.sources.sqlite.files import is_thread_folder as is_thread_folder
from inspector.sources.sqlite.files import places_in as places_in
