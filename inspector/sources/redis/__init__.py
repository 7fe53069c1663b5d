"""The saver and the Store of langgraph-checkpoint-redis, read with redis-py alone."""
