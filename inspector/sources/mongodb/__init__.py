"""The saver and the Store of langgraph-checkpoint-mongodb and langgraph-store-mongodb, read with pymongo."""
