"""All that the agent can reach: copy-on-write views of the disk and the Store, its variables, and its model."""
