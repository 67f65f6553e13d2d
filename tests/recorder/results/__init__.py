"""Finds how large a tool result a real harness passes on to the model whole."""
