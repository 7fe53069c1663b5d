"""A LangGraph Agent Server (`langgraph dev`, or a deployment), read through its HTTP API."""
