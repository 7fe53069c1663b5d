"""Where `langgraph dev` keeps its data, which can be read only through it."""

from inspector.model.language import tr

DEV_SERVER_FOLDER = ".langgraph_api"
DEV_SERVER_URL = "http://127.0.0.1:2024"


def dev_server_advice() -> str:
    return tr(
        "The memories of `langgraph dev` are pickles in {0}, which are never loaded;"
        " start `langgraph dev`, and open the address that it prints (usually {1})."
    ).format(DEV_SERVER_FOLDER, DEV_SERVER_URL)
